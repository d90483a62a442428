#version 460
layout(binding = 0) readonly buffer Turns { uint turns[]; };
layout(binding = 1) buffer Seen { uint seen[]; };

void main() {
  uint hash = 1, turn = 0;
  for (; turn < turns[0]; turn++) hash = hash * 33 ^ turn;
  seen[0] = turn;
  seen[1] = hash;
}
