about: A hull shader runs once for each output point, and a patch constant belongs to the patch.
proves: [OutputVertices/hull, Patch/domain]
source: { hlsl: patch.hlsl, glsl: patch.glsl }
shaders: { vertex: {}, hull: {}, domain: {} }
topology: { patches: 1 }
draw: { vertices: 2 }
buffers:
  in_hull: { count: 4 }
  in_domain: { count: 4 }
expect:
  in_hull: exact
  in_domain: exact
