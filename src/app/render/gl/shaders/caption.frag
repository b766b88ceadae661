// An image, pixel for pixel, in the top left corner.
uniform sampler2D image;

out vec4 result;

void main() {
    ivec2 pixel = ivec2(gl_FragCoord.x, resolution.y - gl_FragCoord.y);
    bool is_inside = all(lessThan(pixel, textureSize(image, 0)));
    result = is_inside ? texelFetch(image, pixel, 0) : vec4(0.0);
}
