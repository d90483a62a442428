//! Links what shaderc needs, and hashes the sources that a worker must share with its supervisor.

use std::path::PathBuf;
use std::process::Command;

/// glslang's and SPIRV-Tools' archives, in dependency order. Newer glslang has fewer of them.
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

/// What a worker's messages are made of, and what it does with them.
const WORKER_SOURCES: [&str; 4] = [
    "src/execute/vulkan",
    "src/execute/worker",
    "src/model/device.rs",
    "src/model/plan",
];

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    hash_worker_sources();
    let mut archives = link_glslang();
    let cpp_archive = link_cpp_library();
    if !archives.is_empty() {
        archives.extend(cpp_archive);
        replace_shared_shaderc(&archives);
    }
}

/// The hash is FNV-1a. That of the standard library may differ between two machines' toolchains.
fn hash_worker_sources() {
    let mut hash = 0xCBF2_9CE4_8422_2325u64;
    for path in WORKER_SOURCES {
        println!("cargo::rerun-if-changed={path}");
        let files = walkdir::WalkDir::new(path)
            .sort_by_file_name()
            .into_iter()
            .flatten();
        for file in files.filter(|it| it.path().extension().is_some_and(|it| it == "rs")) {
            let bytes = std::fs::read(file.path()).expect("the sources can be read");
            for byte in bytes.into_iter().filter(|byte| *byte != b'\r') {
                hash = (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01B3);
            }
        }
    }
    println!("cargo::rustc-env=WORKER_SOURCES={hash:016x}");
}

/// shaderc-sys asks for the shared library after its archive, which makes the linker export the
/// archives' symbols. A linker script takes its place, and repeats the archives where GNU ld needs
/// them. Unlike a linker's flag, a search path also reaches the packages that depend on this one.
fn replace_shared_shaderc(archives: &[PathBuf]) {
    let folder = PathBuf::from(std::env::var_os("OUT_DIR").expect("cargo sets it"));
    let names: String = archives
        .iter()
        .map(|archive| format!(" \"{}\"", archive.display()))
        .collect();
    std::fs::write(folder.join("libshaderc.so"), format!("GROUP({names} )\n"))
        .expect("OUT_DIR can be written");
    println!("cargo::rustc-link-search=native={}", folder.display());
}

/// Links the C++ library, statically where it can be. A worker that had the system's libstdc++
/// loaded could not load a driver or a layer that brings a newer one. Returns the archive.
fn link_cpp_library() -> Option<PathBuf> {
    if std::env::var("CARGO_CFG_TARGET_VENDOR").is_ok_and(|vendor| vendor == "apple") {
        println!("cargo::rustc-link-lib=c++");
        return None;
    }
    let printed = Command::new("cc")
        .arg("-print-file-name=libstdc++.a")
        .output()
        .map(|output| output.stdout);
    let archive = PathBuf::from(String::from_utf8_lossy(&printed.unwrap_or_default()).trim());
    match archive.parent() {
        Some(folder) if archive.is_absolute() => {
            println!("cargo::rustc-link-search=native={}", folder.display());
            println!("cargo::rustc-link-lib=static:-bundle=stdc++");
            // Exported, the archives' symbols would replace a driver's own. A shared libshaderc
            // that is not replaced, which the linker reads and then drops, refers to them.
            println!("cargo::rustc-link-arg=-Wl,--exclude-libs,ALL,--allow-shlib-undefined");
        }
        _ => println!("cargo::rustc-link-lib=stdc++"),
    }
    archive.is_absolute().then_some(archive)
}

/// Debian's and Ubuntu's `libshaderc_combined.a` leaves out glslang and SPIRV-Tools. Returns their
/// archives.
fn link_glslang() -> Vec<PathBuf> {
    // These make shaderc-sys take a self-contained library from elsewhere.
    for variable in ["SHADERC_LIB_DIR", "VULKAN_SDK"] {
        println!("cargo::rerun-if-env-changed={variable}");
        if std::env::var_os(variable).is_some() {
            return Vec::new();
        }
    }
    let architecture = std::env::var("CARGO_CFG_TARGET_ARCH").expect("cargo sets it");
    let folder = PathBuf::from(format!("/usr/lib/{architecture}-linux-gnu"));
    if !folder.join("libshaderc_combined.a").exists() {
        return Vec::new();
    }
    println!("cargo::rustc-link-search=native={}", folder.display());
    let path = |archive: &str| folder.join(format!("lib{archive}.a"));
    let found = ARCHIVES
        .into_iter()
        .filter(|archive| path(archive).exists());
    found
        .inspect(|archive| println!("cargo::rustc-link-lib=static:-bundle={archive}"))
        .map(path)
        .collect()
}
