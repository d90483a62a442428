about: A mesh shader's per-primitive output reaches the pixels of that primitive.
proves: [PerPrimitiveEXT/pixel]
include: [../_shared/shapes.yaml]
source: { hlsl: per-primitive.hlsl, glsl: per-primitive.glsl }
shaders: { mesh: {}, pixel: {} }
compiler_needs: [inline-spirv]
draw: { groups: [1, 1, 1] }
images:
  color: { format: r32_uint, size: [2, 1] }
targets: [color]
expect:
  color: exact
