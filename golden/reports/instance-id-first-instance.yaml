golden_version: 1
derivation: >-
  InstanceIndex is 5 and 6. See the header of instance-id-first-instance.hlsl.
results:
  color: [[999, 999, 999, 999, 999, 105, 106, 999]]
