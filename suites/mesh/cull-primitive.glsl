#version 460
#define FACET_MEMBER bool gl_CullPrimitiveEXT
#include "../_shared/outputs.glsl"

#if SHADER_MESH
void makeVertex(uint primitive, uint corner) {
  VERTEX(gl_Position) = spike(primitive, 0.0, corner);
#if VALUE_COMPUTED
  FACET(gl_CullPrimitiveEXT) = primitive == 1 || primitive == 2;
#else
  if (primitive == 1 || primitive == 2)
    FACET(gl_CullPrimitiveEXT) = true;
  else
    FACET(gl_CullPrimitiveEXT) = false;
#endif
  LABEL = 10 + primitive;
}

#else
layout(location = 0) out uint color;
void main() { color = label; }
#endif

#include "../_shared/raster.glsl"
