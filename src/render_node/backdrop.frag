uniform sampler2D real_colour;
in vec2 picture_at;
out vec4 pixel;

void main() {
    pixel = texture(real_colour, picture_at);
#ifdef ANAGLYPH
    pixel.r = dot(pixel.rgb, vec3(0.3, 0.59, 0.11));
#endif
}
