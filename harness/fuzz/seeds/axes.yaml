# The seeds from the suite have no axes left. This one is only read, so any file serves as its shader.
proves: [$form/compute/in]
shaders:
  compute: { hlsl: case.yaml }
buffers:
  seen: &eight { count: 8 }
  more: *eight
axes:
  form: [GlobalInvocationId, WorkgroupId]
  size:
    default: {}
    large: { own_golden: true, buffers: { seen: { count: 0x10 } }, axes: { form: [WorkgroupId] } }
passes: [{ dispatch: { groups: [2, 1, 1] } }]
expect:
  seen: { ulp: 2, set: true }
#--- next file
golden_version: 1
derivation: None.
results:
  seen: { all: poison }
