#version 460

#if SHADER_VERTEX
layout(location = 0) out uint slot;
void main() { slot = gl_VertexIndex; }

#elif SHADER_HULL
layout(vertices = 1) out;
layout(location = 0) in uint slots[];
layout(location = 0) patch out uint slot;
void main() {
  slot = slots[0];
  for (uint edge = 0; edge < 4; ++edge)
    gl_TessLevelOuter[edge] = 1.25 + edge + 0.5 * slots[0];
  gl_TessLevelInner[0] = 5.5 + slots[0];
  gl_TessLevelInner[1] = 3.0 - slots[0];
}

#else
layout(quads, equal_spacing, cw) in;
layout(location = 0) patch in uint slot;
struct Seen { vec4 outer; vec2 inner; };
layout(binding = 0) buffer Records { Seen seen[]; };
void main() {
  vec4 outer = vec4(gl_TessLevelOuter[0], gl_TessLevelOuter[1], gl_TessLevelOuter[2], gl_TessLevelOuter[3]);
  if (gl_TessCoord.xy == vec2(0.0))
    seen[slot] = Seen(outer, vec2(gl_TessLevelInner[0], gl_TessLevelInner[1]));
  gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
#endif
