about: PrimitiveId counts each instance's patches, InvocationId the output points, and PatchVertices the input points.
proves: [PrimitiveId/hull/in, InvocationId/hull/in, PrimitiveId/domain/in]
source: { hlsl: patch-ids.hlsl, glsl: patch-ids.glsl }
shaders: { vertex: {}, hull: {}, domain: {} }
axes:
  form:
    semantic: {}
    ext:
      proves: [PatchVertices/hull/in, PatchVertices/domain/in]
      compiler_needs: [inline-builtins]
topology: { patches: 5 }
draw: { vertices: 15, instances: 2 }
buffers:
  in_hull: { count: 12 }
  in_domain: { count: 6 }
expect:
  in_hull: exact
  in_domain: exact
