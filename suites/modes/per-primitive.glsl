#version 460
#extension GL_EXT_mesh_shader : require
#include "../_shared/shapes.glsl"

#if SHADER_MESH
layout(local_size_x = 6) in;
layout(triangles, max_vertices = 6, max_primitives = 6) out;
layout(location = 0) perprimitiveEXT flat out uint labels[];
void main() {
  uint index = gl_LocalInvocationIndex;
  SetMeshOutputsEXT(6, 6);
  gl_MeshVerticesEXT[index].gl_Position = spike(index / 3, 0.0, index % 3);
  gl_PrimitiveTriangleIndicesEXT[index] = 3 * (index % 2) + uvec3(0, 1, 2);
  labels[index] = 10 + index;
}

#else
layout(location = 0) perprimitiveEXT flat in uint label;
layout(location = 0) out uint color;
void main() { color = label; }
#endif
