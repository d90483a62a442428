# Runs a probe in 48 invocations of any stage, each with its own slot. See probe.hlsli.
defines: { THREADS_X: 48, THREADS_Y: 1, THREADS_Z: 1 }
vulkan: "1.2"
axes:
  stage:
    vertex:
      shaders: { probed: { stage: vertex } }
      draw: { vertices: 48 }
    hull:
      shaders: { vertex: {}, probed: { stage: hull }, domain: {} }
      topology: { patches: 3 }
      draw: { vertices: 48 }
    domain:
      shaders: { vertex: {}, hull: {}, probed: { stage: domain } }
      topology: { patches: 3 }
      draw: { vertices: 48 }
    geometry:
      shaders: { vertex: {}, probed: { stage: geometry } }
      topology: points
      draw: { vertices: 24 }
    pixel:
      shaders: { vertex: {}, probed: { stage: pixel } }
      viewports: [{ rect: [-32, -32, 64, 64], scissor: [0, 0, 8, 6] }]
      draw: { vertices: 3 }
    compute:
      shaders: { probed: { stage: compute } }
      dispatch: { groups: [1, 1, 1] }
    amplification:
      shaders: { probed: { stage: amplification }, mesh: {} }
      draw: { groups: [1, 1, 1] }
    mesh:
      shaders: { probed: { stage: mesh } }
      draw: { groups: [1, 1, 1] }
    raygen:
      shaders: { probed: { stage: raygen } }
      trace: { size: [48, 1, 1] }
    callable:
      shaders: { raygen: {}, probed: { stage: callable } }
      trace: { size: [48, 1, 1] }
    intersection:
      include: [rays.yaml, boxes.yaml]
      shaders: { miss: {}, probed: { stage: intersection } }
    anyhit:
      include: [rays.yaml, triangles.yaml]
      shaders: { miss: {}, probed: { stage: anyhit } }
    closesthit:
      include: [rays.yaml, triangles.yaml]
      shaders: { miss: {}, probed: { stage: closesthit } }
    miss:
      include: [rays.yaml, triangles.yaml]
      shaders: { probed: { stage: miss } }
      scenes: { scene: { instances: [{ model: grid, mask: 0 }] } }
