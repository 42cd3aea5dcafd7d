shader_type spatial;
render_mode shadows_disabled;
// A see-through sea with drifting glints.

uniform vec4 color : source_color = vec4(0.16, 0.62, 0.76, 0.66);

varying vec2 spot;

void vertex() {
	spot = (MODEL_MATRIX * vec4(VERTEX, 1.0)).xz;
}

void fragment() {
	vec2 bent = spot + 1.6 * sin(spot.yx * 0.37 + TIME * 0.5) + 2.5 * sin(spot * 0.11);
	float wave = sin(bent.x * 0.6 + TIME * 0.6) * sin(bent.y * 1.5 - TIME * 0.8);
	float glint = smoothstep(0.93, 0.95, wave) * (1.0 - smoothstep(30.0, 130.0, length(VERTEX)));
	ALBEDO = mix(color.rgb * (1.0 + 0.04 * wave), vec3(0.9), glint * 0.45);
	ALPHA = color.a;
	ROUGHNESS = 0.45;
	SPECULAR = 0.2;
}
