#version 460
#include "../_shared/outputs.glsl"

#if SHADER_MESH
void makeVertex(uint primitive, uint corner) {
  VERTEX(gl_Position) = spike(primitive, 0.0, corner);
  FACET(gl_CullPrimitiveEXT) = primitive == 1 || primitive == 2;
  LABEL = 10 + primitive;
}

#else
layout(location = 0) out uint color;
void main() { color = label; }
#endif

#include "../_shared/raster.glsl"
