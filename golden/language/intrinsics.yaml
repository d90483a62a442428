golden_version: 1
derivation: >-
  From the HLSL reference and the shader model 6.4 and 6.6 specifications. -12 is -0.75 * 2^4. 5 << 36 has bits 36 and 38,
  which reverse to 27 and 25. msad4 slides (1, 2, masked, 4) along the bytes 1 to 8, so each step adds 3. Packing keeps
  each lane's low byte, or clamps it first.
results:
  seen:
    - split: [-0.75, 4, -0.75, -2]
      lighting: [1, 0.5, 1, 1]
      distance_vector: [1, 8, 3, 5]
      signs: [-1, 0, 1]
      classes: [0, 1, 0, 1]
      wide_bits: [2, 36, 38, 0x0A000000]
      differences: [100, 3, 6, 9]
      packs: [0x2C05FF38, 0x2C05FF38, 0xFF050000, 0x7F05FF80]
      unpacked: [-128, -1, 5, 127]
      dots: [15, 783]
      wide_sum: [1, 3]
      halves: [0x4000, 0xC400]
      smooth: [0.5, 1]
