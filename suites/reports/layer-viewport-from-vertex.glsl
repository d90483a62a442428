#version 460
#extension GL_ARB_shader_viewport_layer_array : require
#include "shapes.glsl"

#if SHADER_VERTEX
layout(location = 0) flat out uint label;
void main() {
  gl_Position = cover(gl_VertexIndex);
  label = 10 + gl_InstanceIndex;
  gl_Layer = 2 - 2 * gl_InstanceIndex;
  gl_ViewportIndex = gl_InstanceIndex;
}

#else
layout(location = 0) flat in uint label;
layout(location = 0) out uvec4 color;
void main() { color = uvec4(gl_Layer, gl_ViewportIndex, label, 0); }
#endif
