#version 460
#include "../_shared/shapes.glsl"

#if SHADER_VERTEX
void main() {}

#elif SHADER_GEOMETRY
layout(points) in;
layout(triangle_strip, max_vertices = 6) out;
void main() {
  for (int column = 0; column < 2; ++column) {
    for (uint corner = 0; corner < 3; ++corner) {
      gl_Position = spike(column, 0.0, corner) + vec4(0.0, 0.0, 0.25 * corner, 0.0);
      gl_Layer = 2 - column;
      EmitVertex();
    }
    EndPrimitive();
  }
}

#else
layout(location = 0) out float color;
void main() { color = gl_FragCoord.z; }
#endif
