#version 450
// The twin of squares.hlsl: a second opinion from another compiler, for `bless` and `triage`.

layout(local_size_x = 2) in;
layout(binding = 0) readonly buffer Numbers { uint numbers[]; };
layout(binding = 1) buffer Squares { uint squares[]; };

void main() {
  uint thread = gl_GlobalInvocationID.x;
  squares[thread] = numbers[thread] * numbers[thread];
}
