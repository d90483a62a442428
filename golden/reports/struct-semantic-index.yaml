golden_version: 1
derivation: >-
  The leaves go to locations 1, 2 and 3. See the header of struct-semantic-index.hlsl.
results:
  target0: [[999]]
  target1: [[11]]
  target2: [[22]]
  target3: [[33]]
