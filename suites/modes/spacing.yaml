about: The spacing decides how a level is rounded to a number of segments.
source: { hlsl: spacing.hlsl, glsl: spacing.glsl }
shaders: { vertex: {}, hull: {}, domain: {} }
axes:
  spacing:
    equal: { own_golden: true, proves: [SpacingEqual/hull] }
    even: { own_golden: true, proves: [SpacingFractionalEven/hull] }
    odd: { own_golden: true, proves: [SpacingFractionalOdd/hull] }
topology: { patches: 1 }
draw: { vertices: 3 }
buffers:
  seen: { count: 15, fill: 0 }
expect:
  seen: exact
