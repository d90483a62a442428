about: An instruction that needs the input variable itself gets it, through structs and calls or as a reference.
include: [../_shared/shapes.yaml]
source: { hlsl: interpolate-at.hlsl, glsl: interpolate-at.glsl }
shaders: { vertex: {}, pixel: {} }
axes:
  by:
    intrinsic: { compiler_needs: [attribute-evaluation] }
    reference: { compiler_needs: [inline-spirv] }
draw: { vertices: 3 }
images:
  color: { format: rg32_float, size: [2, 1] }
targets: [color]
expect:
  color: { absolute: 1e-2 }
