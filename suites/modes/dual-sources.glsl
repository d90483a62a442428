#version 460
layout(location = 0, index = 1) out vec4 second;
layout(location = 0, index = 0) out vec4 first;

void main() {
  second = vec4(0.5, 0.25, 0.125, 0.0);
  first = vec4(1.0, 2.0, 3.0, 4.0);
}
