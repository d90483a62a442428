about: An invocation that is discarded in a loop stores nothing after the loop.
include: [../_shared/triangle.yaml]
source: { hlsl: discard-in-loop.hlsl, glsl: discard-in-loop.glsl }
vulkan: "1.3"
buffers:
  seen: { data: [7, 7] }
images:
  color: { format: r32_uint, size: [2, 1], clear: 0 }
targets: [color]
expect: { seen: exact, color: exact }
