about: The domain shader reads the tessellation levels as the hull shader wrote them, before any rounding.
proves: [TessLevelOuter/hull/out, TessLevelInner/hull/out, TessLevelOuter/domain/in, TessLevelInner/domain/in]
source: { hlsl: levels.hlsl, glsl: levels.glsl }
shaders: { vertex: {}, hull: {}, domain: {} }
axes:
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins, optional-levels] }
topology: { patches: 1 }
draw: { vertices: 2 }
buffers:
  seen: { count: 2 }
expect:
  seen: exact
