#version 460
#extension GL_EXT_ray_tracing : require

#if SHADER_CALLABLE
layout(location = 0) callableDataInEXT uint value;
void main() { value += 1; }

#else
#extension GL_KHR_shader_subgroup_arithmetic : require
layout(location = 0) callableDataEXT uint value;
layout(binding = 0) buffer Records { uvec2 Results[]; };
void main() {
  bool saneBefore = gl_SubgroupInvocationID < gl_SubgroupSize;
  value = gl_LaunchIDEXT.x;
  executeCallableEXT(0, 0);
  uint lane = gl_SubgroupInvocationID;
  bool lowest = lane == subgroupMin(lane), first = subgroupElect();
  Results[gl_LaunchIDEXT.x] = uvec2(value, saneBefore && lane < gl_SubgroupSize && lowest == first);
}
#endif
