golden_version: 1
derivation: >-
  Every sample of layer 1 gets 100 + DeviceIndex, which is zero on a logical device made from one physical device.
results:
  color: [-1, 100]
