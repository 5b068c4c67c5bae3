layout(location = 0) in vec3 position;
layout(location = 1) in vec4 bgra;
uniform mat4 clip_from_cloud;
out vec3 colour;

void main() {
    colour = bgra.bgr;
#ifdef ANAGLYPH
    colour.r = dot(colour, vec3(0.3, 0.59, 0.11));
#endif
    gl_Position = clip_from_cloud * vec4(position, 1.0);
}
