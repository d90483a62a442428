golden_version: 1
derivation: >-
  Packing keeps each lane's low byte, or clamps it first. The dot products are 10 + 8 - 3 and 10 + 8
  + 765.
results:
  seen: [0x2C05FF38, 0x2C05FF38, -16449536, 0x7F05FF80, -128, -1, 5, 127, 15, 783]
