#version 460
#extension GL_EXT_mesh_shader : require
#include "shapes.glsl"

#if SHADER_MESH
layout(local_size_x = 3) in;
layout(triangles, max_vertices = 9, max_primitives = 3) out;
perprimitiveEXT out gl_MeshPerPrimitiveEXT { int gl_PrimitiveID; bool gl_CullPrimitiveEXT; } gl_MeshPrimitivesEXT[];
void main() {
  uint primitive = gl_LocalInvocationIndex;
  SetMeshOutputsEXT(9, 3);
  for (uint corner = 0; corner < 3; ++corner)
    gl_MeshVerticesEXT[3 * primitive + corner].gl_Position = spike(primitive, 3, corner);
  gl_PrimitiveTriangleIndicesEXT[primitive] = 3 * primitive + uvec3(0, 1, 2);
  gl_MeshPrimitivesEXT[primitive].gl_PrimitiveID = int(40 + primitive);
  gl_MeshPrimitivesEXT[primitive].gl_CullPrimitiveEXT = primitive == 1;
}

#else
layout(location = 0) out uint color;
void main() { color = gl_PrimitiveID; }
#endif
