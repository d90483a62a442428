about: Each stage reads, for each vertex, the Position, PointSize and distances that the stage before it wrote.
proves: [Position/vertex/out, Position/hull/in, Position/hull/out, Position/domain/in, Position/domain/out,
         Position/geometry/in, PointSize/vertex/out, PointSize/hull/in, PointSize/hull/out, PointSize/domain/in,
         PointSize/domain/out, PointSize/geometry/in, ClipDistance/vertex/out, ClipDistance/hull/in,
         ClipDistance/hull/out, ClipDistance/domain/in, ClipDistance/domain/out, ClipDistance/geometry/in,
         CullDistance/vertex/out, CullDistance/hull/in, CullDistance/hull/out, CullDistance/domain/in,
         CullDistance/domain/out, CullDistance/geometry/in]
source: { hlsl: per-vertex.hlsl, glsl: per-vertex.glsl }
shaders: { vertex: {}, hull: {}, domain: {}, geometry: {} }
axes:
  form:
    semantic: { compiler_needs: [builtin-attribute, vector-distances] }
    ext: { compiler_needs: [inline-builtins, builtins-both-ways] }
topology: { patches: 3 }
draw: { vertices: 3 }
buffers:
  in_hull: { count: 3 }
  in_domain: { count: 3 }
  in_geometry: { count: 3 }
expect:
  in_hull: exact
  in_domain: exact
  in_geometry: exact
