about: Each level divides its own edge or axis of the domain, and an outer level of zero discards the patch.
proves: [TessCoord/domain/in, TessLevelOuter/hull/out]
source: { hlsl: coordinates.hlsl, glsl: coordinates.glsl }
shaders: { vertex: {}, hull: {}, domain: {} }
axes:
  domain:
    triangles: { own_golden: true }
    quads: { own_golden: true }
    isolines: { own_golden: true }
  form:
    semantic: {}
    ext: { compiler_needs: [inline-builtins] }
topology: { patches: 1 }
draw: { vertices: 2 }
buffers:
  seen: { count: 338 } # for each patch, a grid of twelfths
expect:
  seen: { absolute: 1e-3, set: true }
