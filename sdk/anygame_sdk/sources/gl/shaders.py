"""GLSL for the G-buffer. It is drawn upside down, so that rows read back from the top."""

_INSTANCES = """
#version 330
uniform mat4 view, projection;
in vec3 position;
in mat4 model;
"""

SURFACE_VERTEX = (
    _INSTANCES
    + """
in vec3 normal;
in vec4 extra;  // x: the label
out vec3 eye_position, world_normal;
flat out float label;
void main() {
    vec4 eye = view * model * vec4(position, 1);
    mat3 m = mat3(model);
    mat3 cofactors = mat3(cross(m[1], m[2]), cross(m[2], m[0]), cross(m[0], m[1]));
    world_normal = cofactors * normal * (determinant(m) < 0 ? -1 : 1);
    eye_position = eye.xyz;
    label = extra.x;
    gl_Position = projection * eye * vec4(1, -1, 1, 1);
}
"""
)

SURFACE_FRAGMENT = """
#version 330
uniform mat4 view;
uniform bool flat_faces;
in vec3 eye_position, world_normal;
flat in float label;
layout(location = 0) out float out_depth;
layout(location = 1) out float out_label;
layout(location = 2) out vec4 out_normal;
void main() {
    vec3 n = flat_faces ? cross(dFdy(eye_position), dFdx(eye_position)) * mat3(view) : world_normal;
    out_depth = -eye_position.z;
    out_label = label;
    out_normal = vec4(normalize(n) * 0.5 + 0.5, 1);
}
"""

#: The same without normals, for a frame that needs only depth and labels.
LABEL_VERTEX = (
    _INSTANCES
    + """
in vec4 extra;
out float depth;
flat out float label;
void main() {
    vec4 eye = view * (model * vec4(position, 1));
    depth = -eye.z;
    label = extra.x;
    gl_Position = projection * eye * vec4(1, -1, 1, 1);
}
"""
)

LABEL_FRAGMENT = """
#version 330
in float depth;
flat in float label;
layout(location = 0) out float out_depth;
layout(location = 1) out float out_label;
void main() {
    out_depth = depth;
    out_label = label;
}
"""

#: Draws each entity alone, with its box stretched over one tile of an atlas.
SILHOUETTE_VERTEX = (
    _INSTANCES
    + """
uniform vec2 tiles;
in vec4 extra;  // its box in clip space: centre, half size
in vec2 tile;
out vec2 in_box;
void main() {
    vec4 clip = projection * view * model * vec4(position, 1);
    in_box = (clip.xy - extra.xy * clip.w) / extra.zw;
    gl_Position = vec4((in_box + (2 * tile + 1) * clip.w) / tiles - clip.w, clip.zw);
}
"""
)

SILHOUETTE_FRAGMENT = """
#version 330
in vec2 in_box;
out float covered;
void main() {
    if (max(abs(in_box.x), abs(in_box.y)) * gl_FragCoord.w > 1) discard;
    covered = 1;
}
"""

PICTURE_VERTEX = """
#version 330
out vec2 uv;
void main() {
    uv = vec2(gl_VertexID & 1, gl_VertexID >> 1) * 2;
    gl_Position = vec4(uv.x * 2 - 1, 1 - uv.y * 2, 0, 1);
}
"""

PICTURE_FRAGMENT = """
#version 330
uniform sampler2D picture;
in vec2 uv;
out vec4 color;
void main() { color = vec4(texture(picture, uv).bgr, 1); }
"""
