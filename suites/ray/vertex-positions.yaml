about: HitTriangleVertexPositionsKHR holds the corners of the triangle that was hit, in the instance's space.
proves: [HitTriangleVertexPositionsKHR/$stage/in]
include: [_three-rays.yaml]
source: { hlsl: vertex-positions.hlsl, glsl: vertex-positions.glsl }
compiler_needs: [inline-builtins]
axes:
  stage: [anyhit, closesthit]
expect:
  seen: { absolute: 1e-5 }
