golden_version: 2
derivation: Each invocation's last turn is the one with its own index, and loads that element.
results:
  seen: [10, 11, 12, 13]
