#version 330 core
layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 place;
uniform mat4 clip_from_arena;
uniform mat4 arena_from_item;
uniform vec3 size;
uniform vec3 eye;
uniform vec4 colour;
uniform vec2 lit_and_gloss;
out vec2 picture_at;
out vec4 shade;

const vec3 TO_LAMPS = vec3(0.0, 0.33, 0.94);

// The room is lit from a broad ceiling, so light changes slowly and vertices are enough.
void main() {
    vec4 in_arena = arena_from_item * vec4(position * size, 1.0);
    vec3 outwards = normalize(mat3(arena_from_item) * (normal / max(size, 1e-4)));
    vec3 to_eye = normalize(eye - in_arena.xyz);
    float light = 0.56 + 0.3 * dot(outwards, TO_LAMPS) + 0.3 * max(dot(outwards, to_eye), 0.0);
    float shine = pow(max(dot(outwards, normalize(TO_LAMPS + to_eye)), 0.0), 24.0);
    shade = vec4(colour.rgb * mix(1.0, light, lit_and_gloss.x) + lit_and_gloss.y * shine, colour.a);
    picture_at = place;
    gl_Position = clip_from_arena * in_arena;
}
