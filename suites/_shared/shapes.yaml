# The viewport that shapes.hlsli assumes. It is larger than any target, so that no shape is clipped.
viewports: [{ rect: [-32, -32, 64, 64] }]
