about: PrimitiveId counts each instance's primitives, and InvocationId the instances of the geometry shader.
proves: [PrimitiveId/geometry/in, InvocationId/geometry/in, Invocations/geometry]
source: { hlsl: ids.hlsl, glsl: ids.glsl }
shaders: { vertex: {}, geometry: {} }
axes:
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins] }
topology: lines
draw: { vertices: 6, instances: 2 }
buffers:
  seen: { count: 12 }
expect:
  seen: exact
