golden_version: 1
derivation: >-
  A quad is four lanes whose numbers start at a multiple of four. The three swaps flip bit 0, bit 1 and both bits of a
  lane's number, and the broadcast reads the quad's lane 2.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen: { all: [1, 2, 3, 2] }
