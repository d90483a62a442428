golden_version: 1
derivation: >-
  InstanceIndex - BaseInstance is 0 and 1. See the header of instance-id-first-instance.hlsl.
results:
  color: [[100, 101, 999, 999, 999, 999, 999, 999]]
