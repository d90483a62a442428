about: The last store to an output on each path stays although nothing reads it, and an output can be read back.
proves: [FragDepth/pixel/out]
include: [../_shared/triangle.yaml]
source: { hlsl: output-stores.hlsl, glsl: output-stores.glsl }
compiler_needs: [inline-builtins, inline-spirv]
axes:
  hazard: [last-store, read-back, reference]
images:
  depth: { format: d32_float, size: [4, 1] }
depth_stencil: { image: depth }
expect:
  depth: exact
