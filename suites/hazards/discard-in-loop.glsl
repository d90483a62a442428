#version 460
#extension GL_EXT_demote_to_helper_invocation : require
layout(binding = 0) buffer Seen { uint seen[]; };
layout(location = 0) out uint color;

void main() {
  uint x = uint(gl_FragCoord.x);
  for (uint turn = 0; turn < x; turn++) demote;
  seen[x] = 1;
  color = 1;
}
