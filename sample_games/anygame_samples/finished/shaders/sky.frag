uniform sampler2D panorama;  // a full turn across; from 40 degrees up to 5 degrees down
uniform mat3 rays;           // from the window to a world direction
in vec2 window;
out vec4 result;

void main() {
    vec3 ray = rays * vec3(window, 1.0);
    vec2 angle = degrees(vec2(atan(ray.z, ray.x), atan(ray.y, length(ray.xz))));
    result = vec4(texture(panorama, vec2(angle.x / 360.0, (40.0 - angle.y) / 45.0)).rgb, 1.0);
}
