golden_version: 1
derivation: >-
  The shader's numthreads, in every invocation.
results:
  seen: { all: [2, 3, 4] }
