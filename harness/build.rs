//! Links what shaderc needs.

use std::path::PathBuf;
use std::process::Command;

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
    link_glslang();
    link_cpp_library();
}

/// Statically where it can be. A worker that had the system's libstdc++ loaded could not load a driver or a layer that
/// brings a newer one.
fn link_cpp_library() {
    if std::env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple") {
        return println!("cargo::rustc-link-lib=c++");
    }
    let printed = Command::new("cc").arg("-print-file-name=libstdc++.a").output().map(|output| output.stdout);
    let archive = PathBuf::from(String::from_utf8_lossy(&printed.unwrap_or_default()).trim());
    match archive.parent().filter(|_| archive.is_absolute()) {
        Some(folder) => {
            println!("cargo::rustc-link-search=native={}", folder.display());
            println!("cargo::rustc-link-lib=static:-bundle=stdc++");
            // Exported, the archives' symbols would replace a driver's own. The shared libshaderc, which the linker
            // reads and then drops, refers to them.
            println!("cargo::rustc-link-arg=-Wl,--exclude-libs,ALL,--allow-shlib-undefined");
        }
        None => println!("cargo::rustc-link-lib=stdc++"),
    }
}

/// Debian's and Ubuntu's `libshaderc_combined.a` leaves out glslang and SPIRV-Tools.
fn link_glslang() {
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
}
