about: The intrinsics that hlslc builds from simpler ones give what Direct3D's documentation says.
include: [_operands.yaml]
shaders:
  compute: { hlsl: intrinsics.hlsl }
expect:
  seen: { absolute: 1e-5 }
