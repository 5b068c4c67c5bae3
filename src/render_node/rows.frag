uniform int open_rows;

void main() {
    if (int(gl_FragCoord.y) % 2 == open_rows) discard;
}
