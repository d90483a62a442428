#version 460
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Given { float given[]; };
layout(binding = 1) buffer Seen { int seen[]; };

void main() {
  uint index = gl_LocalInvocationIndex;
  seen[index] = findMSB(int(given[index]));
}
