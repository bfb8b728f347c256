// Draws a label in place of a canvas item. labels.gd fills in the marked places.
shader_type canvas_item;
render_mode unshaded, blend_disabled /* MODES */;

uniform int agr_label;
uniform int agr_step;
uniform float agr_least_alpha = 0.5;
varying flat int agr_instance;

#define AGR_VERTEX agr_instance = min(INSTANCE_ID, 4095);

/* VERTEX */

void fragment() {
	int agr_code = agr_label + agr_step * agr_instance;
	if (agr_label == -3 || COLOR.a < agr_least_alpha) {
		discard;
	} else if (agr_label == -2) {
		agr_code = int(FRAGCOORD.x) * 0x010101;
	} else if (agr_label == -1) {
		ivec3 agr_cell = ivec3(clamp(COLOR.rgb, 0.0, 1.0) * 255.0 + 0.5) / 24;
		agr_code = 1 + (agr_cell.r * 11 + agr_cell.g) * 11 + agr_cell.b;
	}
	COLOR = vec4(vec3(ivec3(agr_code, agr_code >> 8, agr_code >> 16) & ivec3(255)) / 255.0, 1.0);
	COLOR *= float(agr_label != -4);
}
