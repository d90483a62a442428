#version 460
#if SHADER_VERTEX
layout(location = 0) out uint number;
void main() { number = gl_VertexIndex; }

#else
#if TAKES_POINTS
layout(points) in;
#elif TAKES_LINES
layout(lines) in;
#elif TAKES_TRIANGLES
layout(triangles) in;
#elif TAKES_LINES_ADJACENT
layout(lines_adjacency) in;
#elif TAKES_TRIANGLES_ADJACENT
layout(triangles_adjacency) in;
#endif
layout(line_strip, max_vertices = 2) out;
layout(location = 0) in uint numbers[];
layout(binding = 0) buffer Records { uint seen[]; };
void main() {
  for (int corner = 0; corner < numbers.length(); ++corner)
    seen[numbers[corner]] = 100 + gl_PrimitiveIDIn;
}
#endif
