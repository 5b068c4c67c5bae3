#version 330 core
uniform sampler2D picture;
in vec2 picture_at;
in vec4 shade;
out vec4 pixel;

void main() {
    pixel = shade * texture(picture, picture_at);
}
