#version 460
#extension GL_EXT_mesh_shader : require
#include "../_shared/shapes.glsl"

#if SHADER_MESH
layout(local_size_x = 9) in;
layout(max_vertices = 9, max_primitives = 2) out;
layout(location = 0) flat out uint labels[];

#if TOPOLOGY_POINTS
layout(points) out;
vec4 place(uint row, uint corner) { return atPixel(vec2(corner, row) + 0.5); }
void link(uint index) { gl_PrimitivePointIndicesEXT[index] = index == 0 ? 5 : 0; }
#elif TOPOLOGY_LINES
layout(lines) out;
vec4 place(uint row, uint corner) { return atPixel(vec2(corner == 1 ? 6.0 : -4.0, row + 0.5)); }
void link(uint index) { gl_PrimitiveLineIndicesEXT[index] = index == 0 ? uvec2(5, 2) : uvec2(0, 3); }
#else
layout(triangles) out;
vec4 place(uint row, uint corner) { return spike(0.0, row, corner); }
void link(uint index) { gl_PrimitiveTriangleIndicesEXT[index] = index == 0 ? uvec3(8, 2, 5) : uvec3(3, 0, 6); }
#endif

void main() {
  uint index = gl_LocalInvocationIndex;
  SetMeshOutputsEXT(9, 2);
  labels[index] = 10 * (index % 3 + 1);
  gl_MeshVerticesEXT[index].gl_Position = place(index % 3, index / 3);
  gl_MeshVerticesEXT[index].gl_PointSize = 1.0;
  if (index < 2)
    link(index);
}

#else
layout(location = 0) flat in uint label;
layout(location = 0) out uint color;
void main() { color = label + (gl_FrontFacing ? 1 : 0); }
#endif
