#version 460
#extension GL_EXT_ray_query : require
layout(local_size_x = 1) in;
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Records { vec2 seen[]; };

void main() {
  uint id = gl_GlobalInvocationID.x;
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, 0, 0xFF, vec3(id + 0.5, 1.0, 0.0), 0.0, vec3(0.0, 0.0, 1.0), 10.0);
  while (rayQueryProceedEXT(query)) {}
  if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionTriangleEXT)
    seen[id] = vec2(rayQueryGetIntersectionPrimitiveIndexEXT(query, true), rayQueryGetIntersectionTEXT(query, true));
}
