about: A driver survives InterpolateAtOffset of ClipDistance, whose value Vulkan does not give.
include: [../_shared/shapes.yaml]
source: { hlsl: interpolate-clip-distance.hlsl, glsl: interpolate-clip-distance.glsl }
shaders: { vertex: {}, pixel: {} }
compiler_needs: [inline-builtins, inline-spirv]
draw: { vertices: 3 }
images:
  drawn: { format: r32_uint, size: [2, 1] }
  unchecked: { format: r32_float, size: [2, 1] }
targets: [drawn, unchecked]
expect:
  drawn: exact
