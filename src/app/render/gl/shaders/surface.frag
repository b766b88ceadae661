// The true normal and the depth of the nearest opaque surface.
in vec3 position;

out vec4 result;

void main() {
    vec3 across = cross(normalize(dFdx(position)), normalize(dFdy(position)));
    color_or_hole();
    result = vec4(normalize(across), dot(position, forward.xyz));
}
