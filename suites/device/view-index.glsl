#version 460
#extension GL_EXT_multiview : require
#include "../_shared/shapes.glsl"

#if SHADER_VERTEX
layout(location = 0) flat out uint trail;
void main() {
  trail = gl_ViewIndex;
  gl_Position = cover(gl_VertexIndex);
}

#elif SHADER_HULL
layout(vertices = 3) out;
layout(location = 0) in uint before[];
layout(location = 0) out uint trail[];
void main() {
  trail[gl_InvocationID] = 10 * before[gl_InvocationID] + gl_ViewIndex;
  gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
  gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = gl_TessLevelInner[0] = 1.0;
}

#elif SHADER_DOMAIN
layout(triangles, equal_spacing, cw) in;
layout(location = 0) in uint before[];
layout(location = 0) flat out uint trail;
void main() {
  uint corner = uint(gl_TessCoord.y + 2.0 * gl_TessCoord.z);
  trail = 10 * before[corner] + gl_ViewIndex;
  gl_Position = gl_in[corner].gl_Position;
}

#elif SHADER_GEOMETRY
layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in uint before[];
layout(location = 0) flat out uint trail;
void main() {
  for (uint corner = 0; corner < 3; ++corner) {
    trail = 10 * before[corner] + gl_ViewIndex;
    gl_Position = gl_in[corner].gl_Position;
    EmitVertex();
  }
}

#elif SHADER_MESH
#extension GL_EXT_mesh_shader : require
layout(local_size_x = 3) in;
layout(triangles, max_vertices = 3, max_primitives = 1) out;
layout(location = 0) flat out uint trail[];
void main() {
  SetMeshOutputsEXT(3, 1);
  trail[gl_LocalInvocationIndex] = gl_ViewIndex;
  gl_MeshVerticesEXT[gl_LocalInvocationIndex].gl_Position = cover(gl_LocalInvocationIndex);
  if (gl_LocalInvocationIndex == 0)
    gl_PrimitiveTriangleIndicesEXT[0] = uvec3(0, 1, 2);
}

#else
layout(location = 0) flat in uint before;
layout(location = 0) out uint color;
void main() { color = 10 * before + gl_ViewIndex; }
#endif
