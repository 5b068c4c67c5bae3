layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) in vec2 place;
layout(location = 3) in vec3 colour;
#ifdef FRINGE
layout(location = 4) in vec4 edge;  // its direction, and whether this vertex is the outer one
layout(location = 5) in vec4 own_face;  // and whether the next face is in the same plane
layout(location = 6) in vec4 next_face;  // and whether the edge serves both faces
#endif
uniform mat4 clip_from_arena;
uniform vec3 eye;
uniform vec2 pixel_size;
uniform vec4 item[5];  // position and lighting; orientation; size and gloss; tint and opacity; haze
out vec2 picture_at;
out vec4 shade;
#ifdef AUGMENTED
out vec3 on_screen;  // clip x, y and w, which is the depth in metres
#endif

const vec3 TO_LAMPS = vec3(0.0, 0.33, 0.94);

vec3 turned(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

// Light comes from a broad ceiling or sky, so it changes slowly and vertices are enough.
void main() {
    vec3 size = item[2].xyz;
    vec3 in_arena = item[0].xyz + turned(item[1], position * size);
    vec3 outwards = normalize(turned(item[1], normal / size));
    vec3 to_eye = normalize(eye - in_arena);
    float light = 0.56 + 0.3 * dot(outwards, TO_LAMPS) + 0.3 * max(dot(outwards, to_eye), 0.0);
    float shine = pow(max(dot(outwards, normalize(TO_LAMPS + to_eye)), 0.0), 24.0);
    shade = vec4(colour * item[3].rgb * mix(1.0, light, item[0].w) + item[2].w * shine, item[3].a);
    shade.rgb = mix(item[4].rgb, shade.rgb, exp(-item[4].w * distance(eye, in_arena)));
    picture_at = place;
    gl_Position = clip_from_arena * vec4(in_arena, 1.0);
#ifdef FRINGE
    vec3 sight = turned(item[1] * vec4(-1.0, -1.0, -1.0, 1.0), to_eye) / size;
    bool own = dot(own_face.xyz, sight) > 0.0, next = dot(next_face.xyz, sight) > 0.0;
    float side = own == next ? 0.0 : own ? 1.0 : -next_face.w;
    vec4 along = clip_from_arena * vec4(turned(item[1], edge.xyz * size), 0.0);
    vec2 away = -cross(gl_Position.xyw, along.xyw).xy * pixel_size;
    gl_Position.xy += side * edge.w * gl_Position.w * pixel_size * away / (length(away) + 1e-20);
    gl_Position.z -= 2e-5 + 2e-3 * edge.w * own_face.w;  // in front of the faces that it lies on
    shade.a *= 1.0 - edge.w;
#endif
#ifdef AUGMENTED
    on_screen = gl_Position.xyw;
#endif
}
