#version 460
#include "../_shared/shapes.glsl"

#if SHADER_VERTEX
void main() {}

#elif SHADER_GEOMETRY
layout(points) in;
layout(points, max_vertices = 3) out;
layout(location = 0, stream = 0) flat out uint label;
layout(location = 1, stream = 1) out uint extra;

void emit(uint column) {
  label = 10 + column;
  gl_Position = atPixel(vec2(column + 0.5, 0.5));
  gl_PointSize = 1.0;
  EmitStreamVertex(0);
}

void main() {
  emit(0);
  extra = 7;
  EmitStreamVertex(1);
  emit(2);
}

#else
layout(location = 0) flat in uint label;
layout(location = 0) out uint color;
void main() { color = label; }
#endif
