#version 460
#extension GL_EXT_spirv_intrinsics : require

spirv_execution_mode(capabilities = [4466], /* SignedZeroInfNanPreserve */ 4461, 32);
layout(binding = 0) readonly buffer Values { float values[]; };
layout(binding = 1) buffer Records { float seen[]; };

void main() {
  seen[0] = values[0] + 0.0;
  seen[1] = values[1] * 0.0;
  seen[2] = -values[1];
}
