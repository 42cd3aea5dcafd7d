// Lets a spatial shader be drawn as first-person arms or as a first-person item:
//
//     #include "res://addons/ride_and_wield/first_person.gdshaderinc"
//
//     void vertex() {
//         FIRST_PERSON_VERTEX
//     }
//
// FirstPersonCameraComponent sets the two uniforms on its own copy of the material. At their
// defaults they change nothing, so the same material also serves the world model.

// Vertical, in degrees. 0 keeps the camera's own.
uniform float first_person_fov = 0.0;
uniform float first_person_scale = 1.0;

mat4 first_person_projection(mat4 projection) {
	if (first_person_fov > 0.0) {
		float zoom = 1.0 / (tan(radians(first_person_fov) * 0.5) * abs(projection[1][1]));
		projection[0][0] *= zoom;
		projection[1][1] *= zoom;
	}
	return projection;
}

// A macro, since only vertex() itself can write these built-ins.
#define FIRST_PERSON_VERTEX Z_CLIP_SCALE = first_person_scale; if (!IN_SHADOW_PASS) { PROJECTION_MATRIX = first_person_projection(PROJECTION_MATRIX); }
