about: A denormal product is kept or flushed, as `-denorm` says.
source: { hlsl: denormals.hlsl, glsl: denormals.glsl }
shaders: { compute: {} }
shader_model: "6.2"
vulkan: "1.2"
axes:
  denormals:
    kept: { own_golden: true, flags: [-denorm, preserve], proves: [DenormPreserve/compute] }
    flushed: { own_golden: true, flags: [-denorm, ftz], proves: [DenormFlushToZero/compute] }
dispatch: {}
buffers:
  factors: { data: [1.17549435e-38, 0.5] }
  seen: { count: 1 }
expect:
  seen: exact
