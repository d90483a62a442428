golden_version: 1
derivation: >-
  From the HLSL reference. 12 is 0.75 * 2^4. msad4 slides (1, 2, masked, 4) along the bytes 1 to 8,
  so each step adds 3. The tolerance is for the power in lit and the division in smoothstep.
results:
  seen:
    - split: [0.75, 4, -0.75, -2]
      lighting: [1, 0.5, 1, 1]
      distance_vector: [1, 8, 3, 5]
      signs: [-1, 0, 1]
      differences: [100, 3, 6, 9]
      finite: [1, 1]
      halves: [0x4000, 0xC400]
      smooth: [0.5, 1]
