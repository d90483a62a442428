#version 460
#extension GL_EXT_ray_tracing : require

#if SHADER_RAYGEN
layout(binding = 0) uniform accelerationStructureEXT scene;
layout(binding = 1) buffer Records { uint seen[]; };
layout(location = 0) rayPayloadEXT uint traced;
layout(location = 1) callableDataEXT uint called;

void main() {
  traced = 100;
  traceRayEXT(scene, 0, 0xFF, 0, 1, 0, vec3(gl_LaunchIDEXT.x + 0.25, 0.25, 0.0), 0.0, vec3(0.0, 0.0, 1.0), 2.0, 0);
  called = traced;
  executeCallableEXT(0, 1);
  seen[gl_LaunchIDEXT.x] = called;
}

#else
layout(shaderRecordEXT) buffer Record { uint recorded; };
#if SHADER_CALLABLE
layout(location = 1) callableDataInEXT uint value;
#else
layout(location = 0) rayPayloadInEXT uint value;
#endif

#if SHADER_ANYHIT
void main() { ignoreIntersectionEXT; }
#elif SHADER_DOUBLING
void main() { value += 2 * recorded; }
#else
void main() { value += recorded; }
#endif
#endif
