#version 460
#extension GL_NV_conservative_raster_underestimation : require
layout(location = 0) out uint color;
void main() { color = gl_FragFullyCoveredNV ? 1 : 0; }
