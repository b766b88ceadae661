// Put before every shader. Positions are metres from the eye, along the world's axes, with +Y up.

layout(std140) uniform View {
    mat4 shadow_maps[2]; // into the near and the far map
    vec4 right, up;      // each reaches the picture's edge at a depth of 1
    vec4 forward;
    vec4 sun;           // toward it
    vec2 shadow_texels; // the size of one in each map, m; 0 if the map is not in use
    vec2 resolution;
    vec2 grid_origin;
    float grid_size;
    float ground; // its height, below 0
    float focus;  // the distance of the camera's target, which sets the scale of every effect
};

const vec3 SUNLIGHT = vec3(1.0, 0.91, 0.78) * 2.1;
const vec3 HORIZON = vec3(1.15, 1.38, 1.7);
const vec3 ZENITH = vec3(0.11, 0.33, 0.92);
const vec3 GROUND_COLOR = vec3(0.17, 0.185, 0.205);
const float NO_SURFACE = 1e30;

// The ray through a pixel, scaled to a depth of 1.
vec3 ray_through(vec2 pixel) {
    vec2 at = 2.0 * pixel / resolution - 1.0;
    return forward.xyz + at.x * right.xyz + at.y * up.xyz;
}

float depth_of_ground(vec3 ray) {
    return ray.y < -1e-5 ? ground / ray.y : NO_SURFACE;
}

vec3 sky_color(vec3 direction) {
    return mix(ZENITH, HORIZON, exp2(-11.0 * max(direction.y, 0.0)));
}

// Light from the sky and off the ground, on a surface with this normal.
vec3 ambient_light(vec3 normal) {
    return mix(vec3(0.33, 0.30, 0.27), vec3(0.50, 0.59, 0.77), 0.5 + 0.5 * normal.y);
}

// Rolls off highlights as film does, and encodes for the screen.
vec3 develop(vec3 light) {
    vec3 lifted = light * (0.7 + 1.35 * light);
    return sqrt(lifted / (1.0 + lifted));
}

vec3 add_haze(vec3 light, float distance) {
    return mix(HORIZON, light, exp2(-0.11 * max(distance / focus - 1.3, 0.0)));
}

float hash(vec3 cell) {
    uvec3 bits = uvec3(ivec3(cell)) * uvec3(0x9e3779b1u, 0x85ebca77u, 0xc2b2ae3du);
    uint mixed = bits.x ^ bits.y ^ bits.z;
    mixed = (mixed ^ (mixed >> 15)) * 0x2c1b3c6du;
    return float(mixed >> 16) / 65535.0;
}

// Smooth, from 0 to 1, with features of size 1.
float noise(vec3 point) {
    vec3 cell = floor(point);
    vec3 t = smoothstep(0.0, 1.0, point - cell);
    vec2 o = vec2(0.0, 1.0);
    vec4 near = vec4(hash(cell), hash(cell + o.yxx), hash(cell + o.xyx), hash(cell + o.yyx));
    vec4 far = vec4(hash(cell + o.xxy), hash(cell + o.yxy), hash(cell + o.xyy), hash(cell + o.yyy));
    vec4 face = mix(near, far, t.z);
    vec2 edge = mix(face.xy, face.zw, t.y);
    return mix(edge.x, edge.y, t.x);
}

vec4 read_pixel(sampler2D image, vec2 pixel) {
    return texelFetch(image, ivec2(clamp(pixel, vec2(0.0), resolution - 1.0)), 0);
}

// How much of the sky (x) and of the sun (y) a surface sees. `light` knows one surface a pixel, so
// at an outline the answer comes from the neighbour whose depth is the closest.
vec2 read_light(sampler2D light, vec2 pixel, float depth) {
    vec3 best = read_pixel(light, pixel).xyz;
    if (abs(best.z - depth) > 0.004 * depth) {
        const vec2 steps[4] = vec2[](vec2(1, 0), vec2(-1, 0), vec2(0, 1), vec2(0, -1));
        for (int i = 0; i < 4; i++) {
            vec3 other = read_pixel(light, pixel + steps[i]).xyz;
            best = abs(other.z - depth) < abs(best.z - depth) ? other : best;
        }
    }
    return best.xy;
}
