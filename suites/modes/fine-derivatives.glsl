#version 460
layout(location = 0) out vec2 color;

void main() {
  float product = gl_FragCoord.x * gl_FragCoord.y;
  color = vec2(dFdxFine(product), dFdyFine(product));
}
