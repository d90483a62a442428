#version 460
#if TESTS_EARLY
layout(early_fragment_tests) in;
#endif
layout(binding = 0) buffer Records { uint seen[]; };

void main() {
  seen[uint(gl_FragCoord.x)] = 1;
  discard;
}
