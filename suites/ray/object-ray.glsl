#version 460
#include "../_shared/stage.glsl"

#if SHADER_PROBED
struct Seen { vec3 origin; vec3 direction; mat4x3 to_world; mat4x3 to_object; };
layout(binding = 0) buffer Records { Seen seen[]; };

void probe(uint slot) {
  seen[slot] = Seen(gl_ObjectRayOriginEXT, gl_ObjectRayDirectionEXT, gl_ObjectToWorldEXT, gl_WorldToObjectEXT);
}
#endif

#include "../_shared/probe.glsl"
