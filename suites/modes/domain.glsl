#version 460
#if SHADER_VERTEX
void main() {}

#elif SHADER_HULL
layout(vertices = 1) out;
void main() {
  gl_TessLevelOuter = float[](1.0, 1.0, 1.0, 1.0);
  gl_TessLevelInner = float[](1.0, 1.0);
}

#else
#if DOMAIN_TRIANGLES
layout(triangles) in;
#elif DOMAIN_QUADS
layout(quads) in;
#else
layout(isolines) in;
#endif
layout(binding = 0) buffer Records { vec3 seen[]; };
void main() {
  seen[uint(gl_TessCoord.x > 0.5) + 2 * uint(gl_TessCoord.y > 0.5)] = gl_TessCoord;
  gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
#endif
