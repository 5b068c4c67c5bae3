uniform vec2 real_share;  // of the picture's width and height, that the camera's fills
out vec2 picture_at;

// One rectangle, further than anything else.
void main() {
    vec2 corner = vec2(gl_VertexID & 1, gl_VertexID >> 1);
    picture_at = vec2(corner.x, 1.0 - corner.y);
    gl_Position = vec4((2.0 * corner - 1.0) * real_share, 0.99999, 1.0);
}
