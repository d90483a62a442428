#version 460
layout(local_size_x = 3, local_size_y = 2) in;
layout(binding = 0) buffer Records { uvec3 seen[]; };

void main() { seen[6 * gl_WorkGroupID.z + gl_LocalInvocationIndex] = gl_GlobalInvocationID; }
