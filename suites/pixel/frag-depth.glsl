#version 460
#if FORM_GREATER_EQUAL
layout(depth_greater) out float gl_FragDepth;
#elif FORM_LESS_EQUAL
layout(depth_less) out float gl_FragDepth;
#endif
layout(location = 0) out uint color;

void main() {
  gl_FragDepth = 0.25 + 0.125 * floor(gl_FragCoord.x);
  color = 1;
}
