golden_version: 1
derivation: >-
  InstanceIndex begins at firstInstance, 5, and rises by one for each of the two instances.
results:
  seen: [poison, poison, poison, poison, poison, 105, 106, poison]
