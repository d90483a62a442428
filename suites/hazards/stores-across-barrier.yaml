about: Hull invocations share their outputs, so a store is not dropped, nor a load forwarded, across a barrier.
proves: [Position/hull/out]
source: { hlsl: stores-across-barrier.hlsl, glsl: stores-across-barrier.glsl }
shaders: { vertex: {}, hull: {}, domain: {} }
compiler_needs: [inline-builtins, inline-spirv]
topology: { patches: 1 }
draw: { vertices: 1 }
buffers:
  seen: { count: 3 }
expect:
  seen: exact
