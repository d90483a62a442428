#version 460
#extension GL_NV_compute_shader_derivatives : require

#if GROUP_QUADS
layout(local_size_x = 4, local_size_y = 2, derivative_group_quadsNV) in;
#else
layout(local_size_x = 8, derivative_group_linearNV) in;
#endif
layout(binding = 0) buffer Records { vec2 seen[]; };

void main() {
  float square = gl_LocalInvocationIndex * gl_LocalInvocationIndex;
  seen[gl_LocalInvocationIndex] = vec2(dFdxFine(square), dFdyFine(square));
}
