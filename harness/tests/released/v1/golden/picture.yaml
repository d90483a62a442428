golden_version: 1
derivation: "Pixel (x, y) is the texel (0, 0, 200, 255) plus (x, y, 0, 0)."
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
results:
  color: { png: picture.1fb073a05756c843.png }
