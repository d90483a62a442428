about: Emitting a vertex reads the outputs and leaves them undefined, so no store is merged with the next or dropped.
proves: [Position/geometry/out, Layer/geometry/out]
include: [../_shared/shapes.yaml]
source: { hlsl: stores-across-emit.hlsl, glsl: stores-across-emit.glsl }
shaders: { vertex: {}, geometry: {}, pixel: {} }
compiler_needs: [inline-builtins]
axes:
  emit:
    append: {}
    instruction: { compiler_needs: [inline-spirv] }
topology: points
draw: { vertices: 1 }
images:
  color: { format: r32_float, size: [2, 1], layers: 3 }
targets: [color]
expect:
  color: { absolute: 1e-5 }
