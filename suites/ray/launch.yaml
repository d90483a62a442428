about: Every ray-tracing stage sees the LaunchIdKHR of the invocation that led to it, and the size of the launch.
proves: [LaunchIdKHR/$stage/in, LaunchSizeKHR/$stage/in]
include: [../_shared/probe.yaml]
source: { hlsl: launch.hlsl, glsl: launch.glsl }
axes:
  stage: [raygen, intersection, anyhit, closesthit, miss, callable]
  form:
    intrinsic: {}
    ext: { compiler_needs: [inline-builtins] }
  launch:
    default: { trace: { size: [4, 3, 2] } }
buffers:
  ids: { count: 24 }
  sizes: { count: 24 }
expect:
  ids: exact
  sizes: exact
