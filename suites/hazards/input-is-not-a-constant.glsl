#version 460
layout(local_size_x = 4) in;
layout(binding = 0) buffer Records { uvec4 seen[]; };

void main() {
  uint index = gl_LocalInvocationIndex;
  seen[index] = uvec4(3 * index, uvec4(2, 3, 5, 7)[index], index * (index + 1) / 2, index == 0 ? 50 : 60 + index);
}
