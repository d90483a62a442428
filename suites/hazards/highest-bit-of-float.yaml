about: The highest bit of an integer that was a float is not the float's exponent, for a negative power of two.
shaders:
  compute: { hlsl: highest-bit-of-float.hlsl, glsl: highest-bit-of-float.glsl }
buffers:
  given: { data: [-1.0, -8.0, -5.0, 8.0] }
  seen: { count: 4 }
dispatch: {}
expect: { seen: exact }
