# Traces each ray of rays.yaml once. The probes write only slots 0 to 2.
include: [../_shared/probe.yaml]
axes:
  launch:
    default: { trace: { size: [3, 1, 1] } }
buffers:
  seen: { count: 3 }
