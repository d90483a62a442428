golden_version: 1
derivation: >-
  In the domain shader, TessLevelOuter and TessLevelInner hold the values that the hull shader wrote for that patch.
results:
  seen:
    - { outer: [1.25, 2.25, 3.25, 4.25], inner: [5.5, 3] }
    - { outer: [1.75, 2.75, 3.75, 4.75], inner: [6.5, 2] }
