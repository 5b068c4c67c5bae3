uniform sampler2D picture;
in vec2 picture_at;
in vec4 shade;
out vec4 pixel;

#ifdef AUGMENTED
uniform sampler2D real_colour;
uniform sampler2DShadow real_depth;
uniform vec2 real_share;
in vec3 on_screen;

const float DEEPEST_M = 65.535;

// Four filtered comparisons weigh 3 x 3 of the camera's pixels, which rounds off their steps.
vec3 behind_the_real(vec3 colour) {
    vec2 at = 0.5 + vec2(0.5, -0.5) * on_screen.xy / on_screen.z / real_share;
    if (at != clamp(at, 0.0, 1.0)) discard;
    vec3 here = vec3(at, on_screen.z / DEEPEST_M);
    vec3 half_pixel = vec3(0.5 / vec2(textureSize(real_depth, 0)), 0.0);
    vec3 other_half = half_pixel * vec3(1.0, -1.0, 0.0);
    float seen = texture(real_depth, here + half_pixel) + texture(real_depth, here - half_pixel)
        + texture(real_depth, here + other_half) + texture(real_depth, here - other_half);
    return mix(texture(real_colour, at).rgb, colour, smoothstep(0.4, 3.6, seen));
}
#endif

void main() {
#if defined(PICTURE_ONLY)
    pixel = texture(picture, picture_at);
#elif defined(NO_PICTURE)
    pixel = shade;
#else
    pixel = shade * texture(picture, picture_at);
#endif
#ifdef AUGMENTED
    pixel.rgb = behind_the_real(pixel.rgb);
#endif
#ifdef ANAGLYPH
    pixel.r = dot(pixel.rgb, vec3(0.3, 0.59, 0.11));  // or red things are seen by one eye only
#endif
}
