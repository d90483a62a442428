#version 460

#if SHADER_VERTEX
layout(location = 0) out uint number;
void main() { number = gl_VertexIndex; }

#elif SHADER_HULL
layout(vertices = 1) out;
layout(location = 0) in uint numbers[];
layout(location = 0) out uint kept[];
void main() {
  float on = numbers[0] == 0 ? 1.0 : 0.0;
  kept[gl_InvocationID] = numbers[0];
#if DOMAIN_TRIANGLES
  gl_TessLevelOuter = float[](1.0 * on, 2.0, 3.0, 1.0);
#elif DOMAIN_QUADS
  gl_TessLevelOuter = float[](1.0, 2.0, 3.0, 4.0 * on);
#else
  gl_TessLevelOuter = float[](2.0, 3.0 * on, 1.0, 1.0);
#endif
  gl_TessLevelInner = float[](2.0, 3.0);
}

#else
#if DOMAIN_TRIANGLES
layout(triangles, equal_spacing, cw) in;
#elif DOMAIN_QUADS
layout(quads, equal_spacing, cw) in;
#else
layout(isolines, equal_spacing) in;
#endif
layout(location = 0) in uint numbers[];
layout(binding = 0) buffer Records { vec3 seen[]; };
void main() {
  uvec2 cell = uvec2(12.0 * clamp(gl_TessCoord.xy, 0.0, 1.0) + 0.5);
  seen[169 * numbers[0] + 13 * cell.y + cell.x] = gl_TessCoord + 10.0 * numbers[0];
  gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
#endif
