layout(location = 0) in vec3 vertex_position;
layout(location = 1) in vec3 vertex_normal;
layout(location = 2) in vec4 vertex_uvs;
layout(location = 3) in vec4 vertex_color;
layout(location = 4) in int vertex_slot;
layout(location = 5) in vec4 vertex_tangent; // zero if the mesh has none

uniform mat4 projection;
uniform samplerBuffer poses; // for each slot a position, a rotation and a scale
uniform int first_slot;

out vec3 position;
out vec3 normal;
out vec3 local_position;
out vec4 color;
#ifdef MAPPED
out vec4 uvs;
out vec4 tangent;
#endif

vec3 rotate(vec4 q, vec3 v) {
    return v + 2.0 * cross(q.xyz, cross(q.xyz, v) + q.w * v);
}

void main() {
    int slot = 3 * (first_slot + vertex_slot);
    vec4 rotation = texelFetch(poses, slot + 1);
    vec3 scale = texelFetch(poses, slot + 2).xyz;
    local_position = vertex_position * scale;
    position = texelFetch(poses, slot).xyz + rotate(rotation, local_position);
    normal = normalize(rotate(rotation, vertex_normal / scale));
#ifdef MAPPED
    uvs = vertex_uvs;
    tangent = vec4(rotate(rotation, vertex_tangent.xyz * scale),
                   vertex_tangent.w * sign(scale.x * scale.y * scale.z));
#endif
    color = vertex_color;
    gl_ClipDistance[0] = position.y - ground;
    gl_Position = projection * vec4(position, 1.0);
}
