golden_version: 1
derivation: >-
  Every sample of layer 1 gets 100 plus each index. DeviceIndex is zero on a logical device made from one physical
  device, and ViewIndex is zero where multiview is off.
results:
  color: [-1, 100]
