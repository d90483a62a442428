#version 460
layout(local_size_x = 4) in;
layout(binding = 0) buffer Seen { uint seen[]; };

void main() {
  uint index = gl_LocalInvocationIndex, turn = 0, sum = 0;
  do {
    switch (turn) {
      case 0:
        sum += 100;
      default:
        sum += index;
        continue;
    }
  } while (++turn < 2);
  seen[index] = sum;
}
