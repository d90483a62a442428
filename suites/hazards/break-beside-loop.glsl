#version 460
layout(local_size_x = 1) in;
layout(binding = 0) buffer Seen { uint seen[]; };

void main() {
  for (uint turn = 0; turn < 3; turn++) {
    if (gl_GlobalInvocationID.y <= turn) {
      for (uint inner = 0; inner < 4; inner++) seen[0] = inner;
    } else {
      seen[1] = 1;
      break;
    }
  }
}
