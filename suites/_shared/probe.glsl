// The twin of probe.hlsli. In the probed shader, a case defines `void probe(uint slot)`, after including stage.glsl.
#include "shapes.glsl"

#if !SHADER_PROBED
void probe(uint slot) {}
#endif

#if SHADER_VERTEX
layout(location = 0) out uint slot;
void main() {
  probe(gl_VertexIndex);
  slot = gl_VertexIndex;
  gl_Position = cover(gl_VertexIndex % 3);
}

#elif SHADER_HULL
layout(vertices = 3) out;
layout(location = 0) in uint slots[];
layout(location = 0) out uint kept[];
void main() {
  probe(slots[gl_InvocationID]);
  kept[gl_InvocationID] = slots[gl_InvocationID];
  gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = gl_TessLevelInner[0] = 1.0;
}

#elif SHADER_DOMAIN
layout(triangles, equal_spacing, cw) in;
layout(location = 0) in uint slots[];
void main() {
  probe(slots[uint(gl_TessCoord.y + 2.0 * gl_TessCoord.z)]);
  gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}

#elif SHADER_GEOMETRY
layout(points, invocations = 2) in;
layout(line_strip, max_vertices = 2) out;
layout(location = 0) in uint slots[];
void main() { probe(2 * slots[0] + gl_InvocationID); }

#elif SHADER_PIXEL
void main() { probe(8 * uint(gl_FragCoord.y) + uint(gl_FragCoord.x)); }

#elif SHADER_COMPUTE
void main() { probe(gl_LocalInvocationIndex); }

#elif SHADER_AMPLIFICATION
void main() {
  probe(gl_LocalInvocationIndex);
  EmitMeshTasksEXT(0, 0, 0);
}

#elif SHADER_MESH
layout(triangles, max_vertices = 3, max_primitives = 1) out;
void main() {
  SetMeshOutputsEXT(0, 0);
  probe(gl_LocalInvocationIndex);
}

#else
#include "rays.glsl"
#endif
