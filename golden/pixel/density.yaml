golden_version: 1
derivation: >-
  The map asks for fragments of 2 by 4 pixels, and a device may take smaller ones. FragCoord is a
  fragment's centre, so it steps by FragSizeEXT across a quad. Without sample shading
  FragInvocationCountEXT is 1.
confirmed_by_reference: true
results:
  color: { all: { all: [0, 0, 1, 0] } }
