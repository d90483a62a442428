#version 460
#include "../_shared/shapes.glsl"

#if SHADER_VERTEX
void main() {}

#elif SHADER_GEOMETRY
layout(points) in;
#if MAKES_LINES
layout(line_strip, max_vertices = 4) out;
#else
layout(triangle_strip, max_vertices = 8) out;
#endif

void emit(float x, float y) {
  gl_Position = atPixel(vec2(x, y));
  EmitVertex();
}

void main() {
  for (uint row = 0; row < 3; row += 2) {
#if MAKES_LINES
    emit(-4.0, row + 0.5);
    emit(6.0, row + 0.5);
#else
    for (uint corner = 0; corner < 4; ++corner)
      emit(corner < 2 ? -4.0 : 6.0, 5.0 * row - 8.0 + 9.0 * (corner % 2));
#endif
    EndPrimitive();
  }
}

#else
layout(location = 0) out uint color;
void main() { color = 1; }
#endif
