replay_version: 1
name: squares
modules:
- shaders/0-squares.hlsl.spv
case: original/suites/squares.yaml
