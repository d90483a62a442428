golden_version: 1
derivation: >-
  Each of four triangles over one pixel appends its digit, in primitive order.
confirmed_by_reference: true
results:
  seen: [1234]
