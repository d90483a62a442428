golden_version: 1
derivation: >-
  Each value goes to the location of its semantic. See the header of targets-out-of-order.hlsl.
results:
  target0: [[100]]
  target1: [[999]]
  target2: [[102]]
  target3: [[103]]
