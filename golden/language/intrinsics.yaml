golden_version: 1
derivation: >-
  From the HLSL reference. The tolerance is for the division in smoothstep.
results:
  seen:
    - split: [-0.75, -2]
      signs: [-1, 0, 1]
      halves: [0x4000, 0xC400]
      smooth: [0.5, 1]
