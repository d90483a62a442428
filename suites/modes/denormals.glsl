#version 460
#extension GL_EXT_spirv_intrinsics : require

#if DENORMALS_KEPT
spirv_execution_mode(capabilities = [4464], /* DenormPreserve */ 4459, 32);
#else
spirv_execution_mode(capabilities = [4465], /* DenormFlushToZero */ 4460, 32);
#endif
layout(binding = 0) readonly buffer Factors { float factors[]; };
layout(binding = 1) buffer Records { uint seen[]; };

void main() { seen[0] = floatBitsToUint(factors[0] * factors[1]) & 0x7fffffff; }
