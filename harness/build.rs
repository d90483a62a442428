//! Debian's and Ubuntu's `libshaderc_combined.a` leaves out glslang and SPIRV-Tools, so link their archives too.

use std::path::PathBuf;

/// In dependency order. Newer glslang has fewer of them.
const ARCHIVES: [&str; 8] = [
    "glslang",
    "MachineIndependent",
    "GenericCodeGen",
    "OSDependent",
    "OGLCompiler",
    "SPIRV",
    "SPIRV-Tools-opt",
    "SPIRV-Tools",
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    // These make shaderc-sys take a self-contained library from elsewhere.
    for variable in ["SHADERC_LIB_DIR", "VULKAN_SDK"] {
        println!("cargo::rerun-if-env-changed={variable}");
        if std::env::var_os(variable).is_some() {
            return;
        }
    }
    let architecture = std::env::var("CARGO_CFG_TARGET_ARCH").expect("cargo sets it");
    let folder = PathBuf::from(format!("/usr/lib/{architecture}-linux-gnu"));
    if !folder.join("libshaderc_combined.a").exists() {
        return;
    }
    println!("cargo::rustc-link-search=native={}", folder.display());
    for archive in ARCHIVES {
        if folder.join(format!("lib{archive}.a")).exists() {
            println!("cargo::rustc-link-lib=static:-bundle={archive}");
        }
    }
    println!("cargo::rustc-link-lib=stdc++");
}
