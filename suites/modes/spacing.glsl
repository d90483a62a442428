#version 460
#if SHADER_VERTEX
layout(location = 0) out uint number;
void main() { number = gl_VertexIndex; }

#elif SHADER_HULL
layout(vertices = 1) out;
layout(location = 0) in uint numbers[];
layout(location = 0) out uint kept[];
void main() {
  kept[gl_InvocationID] = numbers[0];
  gl_TessLevelOuter[0] = 1.0;
  gl_TessLevelOuter[1] = numbers[0] + 1;
}

#else
#if SPACING_EQUAL
layout(isolines, equal_spacing) in;
#elif SPACING_EVEN
layout(isolines, fractional_even_spacing) in;
#else
layout(isolines, fractional_odd_spacing) in;
#endif
layout(location = 0) in uint numbers[];
layout(binding = 0) buffer Records { uint seen[]; };
void main() {
  float u = gl_TessCoord.x;
  seen[5 * numbers[0] + uint(u > 0.001) + uint(u > 0.499) + uint(u > 0.501) + uint(u > 0.999)] = 1;
  gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
#endif
