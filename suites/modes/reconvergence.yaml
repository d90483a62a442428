about: With maximal reconvergence, lanes that leave a loop in different rounds do not meet in it.
proves: [MaximallyReconvergesKHR/compute]
source: { hlsl: reconvergence.hlsl, glsl: reconvergence.glsl }
shaders: { compute: {} }
flags: [-fspv-enable-maximal-reconvergence]
vulkan: "1.1"
dispatch: {}
buffers:
  seen: { count: 8 }
expect:
  seen: exact
