#version 460
#extension GL_EXT_mesh_shader : require
layout(local_size_x = 1) in;

struct Payload { uint first_slot; uint parent; };
taskPayloadSharedEXT Payload payload;

#if SHADER_AMPLIFICATION
void main() {
  payload = Payload(3 * gl_WorkGroupID.x, 50 + gl_WorkGroupID.x);
  EmitMeshTasksEXT(1, gl_WorkGroupID.x == 0 ? 3 : 1, gl_WorkGroupID.x == 0 ? 1 : 2);
}

#else
layout(triangles, max_vertices = 3, max_primitives = 1) out;

struct Seen { uint parent; uvec3 group; uvec3 groups; };
layout(binding = 0) buffer Records { Seen seen[]; };

void main() {
  SetMeshOutputsEXT(0, 0);
  uint slot = min(payload.first_slot + gl_WorkGroupID.y + gl_WorkGroupID.z, 5);
  seen[slot] = Seen(payload.parent, gl_WorkGroupID, gl_NumWorkGroups);
}
#endif
