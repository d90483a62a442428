#version 460

#if SHADER_VERTEX
layout(location = 0) out uint slot;
void main() { slot = 3 * gl_InstanceIndex + gl_VertexIndex / 5; }

#elif SHADER_HULL
layout(vertices = 2) out;
layout(location = 0) in uint slots[];
layout(location = 0) out uint kept[];
layout(binding = 0) buffer Records { uvec3 in_hull[]; };
void main() {
  in_hull[2 * slots[0] + gl_InvocationID] = uvec3(gl_PrimitiveID, gl_InvocationID, gl_PatchVerticesIn);
  kept[gl_InvocationID] = slots[0];
  gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = gl_TessLevelInner[0] = 1.0;
}

#else
layout(triangles, equal_spacing, cw) in;
layout(location = 0) in uint slots[];
layout(binding = 1) buffer Records { uvec2 in_domain[]; };
void main() {
  if (gl_TessCoord.x == 1.0)
    in_domain[slots[0]] = uvec2(gl_PrimitiveID, gl_PatchVerticesIn);
  gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
#endif
