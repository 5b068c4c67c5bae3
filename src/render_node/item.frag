uniform sampler2D picture;
in vec2 picture_at;
in vec4 shade;
out vec4 pixel;

void main() {
#if defined(PICTURE_ONLY)
    pixel = texture(picture, picture_at);
#elif defined(NO_PICTURE)
    pixel = shade;
#else
    pixel = shade * texture(picture, picture_at);
#endif
#ifdef ANAGLYPH
    pixel.r = dot(pixel.rgb, vec3(0.3, 0.59, 0.11));  // or red things are seen by one eye only
#endif
}
