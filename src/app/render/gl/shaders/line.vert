layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec4 vertex_color; // alpha is the opacity behind a surface

uniform mat4 projection;
uniform bool is_hidden;

out vec4 color;

void main() {
    color = vec4(vertex_color.rgb, 1.0) * (is_hidden ? vertex_color.a : 1.0);
    // Moved toward the eye, to win against the surface that it lies on.
    gl_Position = projection * vec4(0.997 * vertex_position, 1.0);
}
