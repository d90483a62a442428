#version 460
#include "../_shared/shapes.glsl"

#if SHADER_VERTEX
layout(location = 0) out float label;
void main() {
  label = 10 << gl_VertexIndex;
  gl_Position = cover(gl_VertexIndex);
}

#else
#extension GL_EXT_fragment_shader_barycentric : require
layout(location = 0) pervertexEXT in float labels[3];
layout(location = 0) out vec4 color;
void main() { color = vec4(labels[0], labels[1], labels[2], 0.0); }
#endif
