#version 460
layout(local_size_x = 4) in;
layout(binding = 0) readonly buffer Given { uint given[]; };
layout(binding = 1) buffer Seen { uint seen[]; };

void main() {
  uint index = gl_LocalInvocationIndex, turn = 0, last;
  do {
    last = given[turn];
  } while (turn++ < index);
  seen[index] = last;
}
