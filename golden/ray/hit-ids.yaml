golden_version: 1
derivation: >-
  Each ray's `target` in rays.yaml, with the custom index of that instance. Primitives are counted within their
  geometry.
confirmed_by:
  - "llvmpipe (LLVM 23.1.1, 256 bits), Mesa 26.2.3 (LLVM 23.1.1)"
confirmed_by_reference: true
results:
  seen:
    - { instance: 1, custom: 77, geometry: 0, primitive: 2 }
    - { instance: 2, custom: 9, geometry: 1, primitive: 0 }
    - { instance: 0, custom: 0x123456, geometry: 1, primitive: 1 }
