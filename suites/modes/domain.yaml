about: With the same six levels, each domain gives its own corners.
source: { hlsl: domain.hlsl, glsl: domain.glsl }
shaders: { vertex: {}, hull: {}, domain: {} }
compiler_needs: [inline-builtins, optional-levels]
axes:
  domain:
    triangles: { own_golden: true, proves: [Triangles/domain] }
    quads: { own_golden: true, proves: [Quads/domain] }
    isolines: { own_golden: true, proves: [Isolines/domain] }
topology: { patches: 1 }
draw: { vertices: 1 }
buffers:
  seen: { count: 4 }
expect:
  seen: { absolute: 1e-3 }
