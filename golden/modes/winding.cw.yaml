golden_version: 1
derivation: >-
  The domain's origin is at the upper left, and u and v map to x and y. So the triangles are
  clockwise in the framebuffer too, and face back.
confirmed_by_reference: true
results:
  color: [[2]]
