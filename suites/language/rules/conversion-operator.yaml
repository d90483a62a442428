about: A conversion operator is called only by its name.
include: [../_operands.yaml]
flags: ["-no-warnings"]
shaders:
  compute: { hlsl: conversion-operator.hlsl }
compiler_needs: [dxc-language]
buffers:
  seen: { count: 2 }
