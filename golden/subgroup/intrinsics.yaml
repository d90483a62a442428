golden_version: 1
derivation: >-
  Whichever lanes are active, their ranks are 0 to count - 1, and each operation's result follows from that. So every
  difference is zero.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  seen:
    all: { count: 0, sum: 0, prefix_sum: 0, lowest: 0, highest: 0, first: 0, elected: 0, read: 0, parity: 0, votes: 0 }
