golden_version: 1
derivation: >-
  The command's group counts, in every invocation.
results:
  seen: { all: [5, 4, 3] }
