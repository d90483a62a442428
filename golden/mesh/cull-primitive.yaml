golden_version: 1
derivation: >-
  Primitive p would write 10 + p to pixel p. Primitives 1 and 2 are culled.
confirmed_by_reference: true
results:
  color: [[10, poison, poison, 13]]
