#version 460
#include "../_shared/stage.glsl"

#if SHADER_PROBED
struct Seen { vec3 origin; vec3 direction; float t_min; uint flags; };
layout(binding = 0) buffer Records { Seen seen[]; };

void probe(uint slot) {
  seen[slot] = Seen(gl_WorldRayOriginEXT, gl_WorldRayDirectionEXT, gl_RayTminEXT, gl_IncomingRayFlagsEXT);
}
#endif

#include "../_shared/probe.glsl"
