#version 460
#extension GL_EXT_maximal_reconvergence : require
#extension GL_KHR_shader_subgroup_arithmetic : require

layout(local_size_x = 8) in;
layout(binding = 0) buffer Records { uint seen[]; };

void main() [[maximally_reconverges]] {
  for (uint round = 0;; ++round) {
    if (round == gl_LocalInvocationIndex % 2) {
      seen[gl_LocalInvocationIndex] = subgroupMax(round);
      break;
    }
  }
}
