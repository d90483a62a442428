#version 460
#include "../_shared/stage.glsl"

#if SHADER_PROBED
// Declared by number, because shaderc 2023.2 predates GL_EXT_ray_tracing_position_fetch.
#extension GL_EXT_spirv_intrinsics : require
spirv_decorate(extensions = ["SPV_KHR_ray_tracing_position_fetch"], capabilities = [5336], /* BuiltIn */ 11, 5335)
in vec3 positions[3];

struct Seen { vec3 first; vec3 second; vec3 third; };
layout(binding = 0) buffer Records { Seen seen[]; };

void probe(uint slot) { seen[slot] = Seen(positions[0], positions[1], positions[2]); }
#endif

#include "../_shared/probe.glsl"
