// A square that faces the camera, for each puff.
layout(location = 0) in vec4 ball;  // centre and radius
layout(location = 1) in vec3 style; // opacity, seed and heat

uniform mat4 projection;

out vec2 corner;
flat out float heat;
flat out vec4 puff; // depth, radius, opacity and seed

void main() {
    corner = 2.0 * vec2(gl_VertexID & 1, gl_VertexID >> 1) - 1.0;
    puff = vec4(dot(ball.xyz, forward.xyz), ball.w, style.xy);
    heat = style.z;
    vec3 offset = corner.x * normalize(right.xyz) + corner.y * normalize(up.xyz);
    gl_Position = projection * vec4(ball.xyz + ball.w * offset, 1.0);
}
