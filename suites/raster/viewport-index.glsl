#version 460
#extension GL_ARB_shader_viewport_layer_array : require
#define FACET_MEMBER int gl_ViewportIndex
#include "../_shared/outputs.glsl"

#if SHADER_LAST
void makeVertex(uint primitive, uint corner) {
  VERTEX(gl_Position) = spike(primitive, 0.0, corner);
  FACET(gl_ViewportIndex) = int(3 - primitive);
  LABEL = 10 + primitive;
}

#elif SHADER_PIXEL
layout(location = 0) out uvec2 color;
void main() { color = uvec2(label, gl_ViewportIndex); }
#endif

#include "../_shared/raster.glsl"
