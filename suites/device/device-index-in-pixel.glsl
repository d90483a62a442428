#version 460
#extension GL_EXT_device_group : require
#extension GL_EXT_multiview : require
#include "../_shared/outputs.glsl"

#if SHADER_LAST
void makeVertex(uint primitive, uint corner) {
  gl_Position = cover(corner);
  gl_Layer = gl_ViewportIndex = gl_PrimitiveID = 1;
  LABEL = 10 + primitive;
}

#elif SHADER_PIXEL
layout(location = 0) out vec2 color;
void main() { color = 100 + ivec2(gl_DeviceIndex, gl_ViewIndex); }
#endif

#include "../_shared/raster.glsl"
