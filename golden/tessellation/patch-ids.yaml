golden_version: 1
derivation: >-
  Two instances have three patches each, and PrimitiveId restarts with the second. The hull shader takes patches of
  five points and runs once for each of its two output points, which are the domain shader's input patch.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
  - "llvmpipe (LLVM 15.0.6, 256 bits), Mesa 22.3.6 (LLVM 15.0.6)"
confirmed_by_reference: true
results:
  in_hull: [[0, 0, 5], [0, 1, 5], [1, 0, 5], [1, 1, 5], [2, 0, 5], [2, 1, 5],
            [0, 0, 5], [0, 1, 5], [1, 0, 5], [1, 1, 5], [2, 0, 5], [2, 1, 5]]
  in_domain: [[0, 2], [1, 2], [2, 2], [0, 2], [1, 2], [2, 2]]
