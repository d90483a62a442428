//! The environment variables that drivers, layers and the loader read. Reports are published, and
//! any other variable may hold a secret.

use super::LAYER_ENVIRONMENT;
use std::collections::BTreeMap;
use std::ffi::OsString;

/// How the names start. A start that other programs share, such as `VK_`, is not enough.
const PREFIXES: &str = "
    VK_ADD_ VK_DRIVER_FILES VK_ICD_FILENAMES VK_IMPLICIT_LAYER_PATH VK_INSTANCE_LAYERS VK_KHRONOS_
    VK_LAYER_ VK_LOADER_ VK_VALIDATION_
    MESA_DEBUG MESA_DISK_CACHE_ MESA_EXTENSION_ MESA_GPU_TRACES MESA_LOADER_ MESA_SHADER_
    MESA_SPIRV_ MESA_VK_ DRI_PRIME DRIRC_ NIR_ vk_
    DRAW_FSE DRAW_NO_FSE DRAW_USE_LLVM GALLIUM_ GALLIVM_ LP_DEBUG LP_FORCE_ LP_NATIVE_VECTOR_WIDTH
    LP_NO_RAST LP_NUM_THREADS LP_PERF LVP_
    ACO_DEBUG AMD_DEBUG AMD_FORCE_FAMILY AMD_VULKAN_ICD AMDVLK_ RADV_ radv_
    ANV_ anv_ INTEL_COMPUTE_CLASS INTEL_DEBUG INTEL_EXTENDED_ INTEL_FORCE_PROBE INTEL_NO_HW
    INTEL_PRECISE_TRIG INTEL_SHADER_ INTEL_SIMD_DEBUG INTEL_STUB_GPU_
    NAK_DEBUG NOUVEAU_ NVK_ __GL_ __NV_ __VK_
    FD_DEV_FEATURES FD_GPU_ID FD_MESA_DEBUG IR3_ TU_DEBUG TU_GMEM tu_
    BIFROST_MESA_DEBUG PAN_GPU_ID PAN_I_WANT_ PAN_MESA_DEBUG PANVK_ PVR_DEBUG PVR_I_WANT_ V3D_ V3DV_
    AGX_MESA_DEBUG ASAHI_MESA_DEBUG HK_PERFTEST DZN_ VN_DEBUG VN_PERF MVK_CONFIG_ SWIFTSHADER_";

/// No driver's variable has one of these words in its name.
const SECRET_WORDS: [&str; 7] = [
    "AUTH",
    "CREDENTIALS",
    "KEY",
    "PASS",
    "PASSWORD",
    "SECRET",
    "TOKEN",
];

/// Those of `all` that a driver reads, and those that the user has `given` to it by name.
pub(crate) fn driver_variables(
    all: impl Iterator<Item = (OsString, OsString)>,
    given: &[OsString],
) -> BTreeMap<String, String> {
    let text = |it: OsString| it.to_string_lossy().into_owned();
    all.filter(|(name, _)| given.contains(name) || name.to_str().is_some_and(is_drivers))
        .map(|(name, value)| (text(name), text(value)))
        .collect()
}

fn is_drivers(name: &str) -> bool {
    let is_secret = name
        .split('_')
        .any(|word| SECRET_WORDS.contains(&&*word.to_uppercase()));
    let is_known = PREFIXES.split_whitespace().any(|it| name.starts_with(it));
    is_known && !is_secret && name != LAYER_ENVIRONMENT.0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_drivers_variables_are_recorded() {
        for name in [
            "LP_PERF",
            "RADV_DEBUG",
            "radv_zero_vram",
            "VK_INSTANCE_LAYERS",
        ] {
            assert!(is_drivers(name), "{name}");
        }
        for name in [
            "HOME",
            "VK_TOKEN",
            "INTEL_LICENSE",
            "MESA_CI_JWT",
            "RADV_CI_API_KEY",
        ] {
            assert!(!is_drivers(name), "{name}");
        }
    }
}
