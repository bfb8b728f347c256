// Draws a surface's label, depth or normal, as the camera's cull mask asks. labels.gd fills in the marked places.
shader_type spatial;
render_mode unshaded, fog_disabled /* MODES */;

uniform int agr_label;
uniform int agr_steep_label;  // if not 0, for the faces that nothing could stand on
uniform int agr_step;
uniform int agr_billboard;  // BaseMaterial3D.BillboardMode
uniform sampler2D agr_cutout : hint_default_white, filter_linear_mipmap, repeat_enable;
uniform vec4 agr_uv = vec4(1.0, 1.0, 0.0, 0.0);  // scale and offset
uniform float agr_least_alpha = 0.0;
varying flat int agr_instance;

mat4 agr_facing(mat4 model, mat4 eye) {
	vec3 scale = vec3(length(model[0].xyz), length(model[1].xyz), length(model[2].xyz));
	vec3 up = agr_billboard == 2 ? vec3(0.0, 1.0, 0.0) : eye[1].xyz;
	vec3 right = normalize(cross(up, eye[2].xyz));
	return mat4(vec4(right * scale.x, 0.0), vec4(up * scale.y, 0.0), vec4(cross(right, up) * scale.z, 0.0), model[3]);
}

#define AGR_VERTEX agr_instance = min(INSTANCE_ID, 4095); if (agr_billboard != 0) { \
	mat4 agr_turn = inverse(MODEL_MATRIX) * agr_facing(MODEL_MATRIX, INV_VIEW_MATRIX); \
	VERTEX = (agr_turn * vec4(VERTEX, 1.0)).xyz; NORMAL = mat3(agr_turn) * NORMAL; }

/* VERTEX */

// The albedo that reaches the picture as `value`. Compatibility turns albedo linear by a cubic and back by a
// power, which do not cancel, so both are undone here. The other renderers draw into half floats.
vec3 agr_albedo(vec3 value) {
#if CURRENT_RENDERER == RENDERER_COMPATIBILITY
	vec3 x = (value + 0.055) / 1.055;
	vec3 linear = pow(x, vec3(2.4));
	for (int i = 0; i < 3; i++) {
		vec3 miss = x * (x * (x * 0.305306011 + 0.682171111) + 0.012522878) - linear;
		x -= miss / (x * (x * 0.915918033 + 1.364342222) + 0.012522878);
	}
	return x;
#else
	return value;
#endif
}

void fragment() {
	if (agr_least_alpha > 0.0 && texture(agr_cutout, UV * agr_uv.xy + agr_uv.zw).a < agr_least_alpha) {
		discard;
	}
	int agr_code = agr_label == -2 ? int(FRAGCOORD.x) * 0x010101 : agr_label + agr_step * agr_instance;
	vec3 agr_normal = normalize(mat3(INV_VIEW_MATRIX) * NORMAL);
	if (agr_steep_label != 0 && agr_normal.y < 0.5) {
		agr_code = agr_steep_label;
	}
	if ((CAMERA_VISIBLE_LAYERS & 16u) != 0u) {
		agr_code = int(floatBitsToUint(max(-VERTEX.z, 1e-6)) + 64u >> 7u);  // its exponent and 16 more bits
	}
	vec3 agr_bytes = vec3(ivec3(agr_code, agr_code >> 8, agr_code >> 16) & ivec3(255));
	if ((CAMERA_VISIBLE_LAYERS & 32u) != 0u) {
		agr_bytes = round(agr_normal * 127.5 + 127.51);
	}
	ALBEDO = agr_albedo(agr_bytes / 255.0);
}
