#version 460
#include "../_shared/stage.glsl"

#if SHADER_PROBED
struct Seen { uint instance; uint custom; uint geometry; uint primitive; };
layout(binding = 0) buffer Records { Seen seen[]; };

void probe(uint slot) { seen[slot] = Seen(gl_InstanceID, gl_InstanceCustomIndexEXT, gl_GeometryIndexEXT, gl_PrimitiveID); }
#endif

#include "../_shared/probe.glsl"
