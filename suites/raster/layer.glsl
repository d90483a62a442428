#version 460
#extension GL_ARB_shader_viewport_layer_array : require
#define FACET_MEMBER int gl_Layer
#include "../_shared/outputs.glsl"

#if SHADER_LAST
void makeVertex(uint primitive, uint corner) {
  VERTEX(gl_Position) = spike(primitive, 0.0, corner);
  FACET(gl_Layer) = int(primitive ^ 2);
  LABEL = 10 + primitive;
}

#elif SHADER_PIXEL
layout(location = 0) out uvec2 color;
void main() { color = uvec2(label, gl_Layer); }
#endif

#include "../_shared/raster.glsl"
