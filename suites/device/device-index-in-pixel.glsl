#version 460
#extension GL_EXT_device_group : require
#include "../_shared/outputs.glsl"

#if SHADER_LAST
void makeVertex(uint primitive, uint corner) {
  gl_Position = cover(corner);
  gl_Layer = gl_ViewportIndex = gl_PrimitiveID = 1;
  LABEL = 10 + primitive;
}

#elif SHADER_PIXEL
layout(location = 0) out float color;
void main() { color = 100 + gl_DeviceIndex; }
#endif

#include "../_shared/raster.glsl"
