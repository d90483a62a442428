#version 460
layout(location = 0) out vec4 color;

void main() {
  float state = gl_HelperInvocation ? 1.0 : 0.0;
  color = vec4(state, abs(dFdxFine(state)), abs(dFdyFine(state)), 0.0);
}
