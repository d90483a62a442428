golden_version: 1
derivation: >-
  Primitive p has the id 40 + p, and primitive 1 is culled. See the header of mesh-per-primitive.hlsl.
confirmed_by_reference: true
results:
  color: [[40, 999, 42]]
