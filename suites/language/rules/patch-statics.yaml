about: A hull shader's two functions each have statics of their own.
no_twin: It checks a rule of HLSL itself.
source: { hlsl: patch-statics.hlsl }
shaders: { vertex: {}, hull: {}, domain: {} }
topology: { patches: 3 }
draw: { vertices: 3 }
buffers:
  seen: { count: 1 }
expect:
  seen: exact
