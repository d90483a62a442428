#version 460

#if SHADER_VERTEX
void main() {}

#elif SHADER_HULL
layout(vertices = 3) out;
void main() {
  int next = (gl_InvocationID + 1) % 3;
  gl_out[gl_InvocationID].gl_Position = vec4(10.0 + gl_InvocationID);
  barrier();
  float first = gl_out[next].gl_Position.x;
  barrier();
  gl_out[gl_InvocationID].gl_Position = vec4(20.0 + gl_InvocationID);
  barrier();
  float second = gl_out[next].gl_Position.x;
  barrier();
  gl_out[gl_InvocationID].gl_Position = vec4(first, second, gl_InvocationID, 1.0);
  gl_TessLevelOuter[0] = gl_TessLevelOuter[1] = gl_TessLevelOuter[2] = gl_TessLevelInner[0] = 1.0;
}

#else
layout(triangles, equal_spacing, cw) in;
layout(binding = 0) buffer Records { vec4 seen[]; };
void main() {
  uint corner = uint(gl_TessCoord.y + 2.0 * gl_TessCoord.z);
  seen[corner] = gl_in[corner].gl_Position;
  gl_Position = vec4(0.0, 0.0, 0.0, 1.0);
}
#endif
