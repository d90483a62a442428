golden_version: 1
derivation: >-
  DeviceIndex is less than the number of physical devices in the logical device, which is one.
results:
  seen: { all: 100 }
