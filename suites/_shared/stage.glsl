// What a stage of probe.glsl must declare before a probe can name its builtins.

#if SHADER_AMPLIFICATION || SHADER_MESH
#extension GL_EXT_mesh_shader : require
#elif SHADER_RAYGEN || SHADER_INTERSECTION || SHADER_ANYHIT || SHADER_CLOSESTHIT || SHADER_MISS || SHADER_CALLABLE
#extension GL_EXT_ray_tracing : require
#endif

#if SHADER_COMPUTE || SHADER_AMPLIFICATION || SHADER_MESH
layout(local_size_x = THREADS_X, local_size_y = THREADS_Y, local_size_z = THREADS_Z) in;
#endif
