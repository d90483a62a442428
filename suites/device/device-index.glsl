#version 460
#extension GL_EXT_device_group : require
#include "../_shared/stage.glsl"

#if SHADER_PROBED
#if SHADER_CALLABLE // where shaderc 2023.2 does not declare it
#extension GL_EXT_spirv_intrinsics : require
spirv_decorate(capabilities = [/* DeviceGroup */ 4437], /* BuiltIn */ 11, 4438) in int deviceIndex;
#define gl_DeviceIndex deviceIndex
#endif

layout(binding = 0) buffer Records { uint seen[]; };
void probe(uint slot) { seen[slot] = 100 + gl_DeviceIndex; }
#endif

#include "../_shared/probe.glsl"
