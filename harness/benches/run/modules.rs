//! The same shaders through each compiler, to see whether a fast compile only leaves more for the
//! driver to do.

use shaderc::OptimizationLevel;
use std::path::{Path, PathBuf};

/// Compute shaders over the bare loop's one buffer, apart at blank lines. `SALT` makes each module
/// distinct.
const WORKLOADS: &str = include_str!("workloads.hlsl");

pub fn by_hlslc(source: &str) -> Vec<u8> {
    let options = hlslc::Options::parse(&["-T", "cs_6_0", "-fspv-target-env=vulkan1.1"]).unwrap();
    hlslc::compile("bench.hlsl", source, &options, &hlslc::NoIncludes)
        .output
        .expect("the shader compiles")
}

/// Each compiler's name, and the folder whose `modules` has `count` of its modules.
pub fn write_workloads(scratch: &Path, count: u32) -> [(&'static str, PathBuf); 3] {
    let shaderc = shaderc::Compiler::new().unwrap();
    let by_shaderc = |source: &str, level| {
        let mut options = shaderc::CompileOptions::new().unwrap();
        options.set_source_language(shaderc::SourceLanguage::HLSL);
        options.set_target_env(
            shaderc::TargetEnv::Vulkan,
            shaderc::EnvVersion::Vulkan1_1 as u32,
        );
        options.set_optimization_level(level);
        let module = shaderc.compile_into_spirv(
            source,
            shaderc::ShaderKind::Compute,
            "bench",
            "main",
            Some(&options),
        );
        module.unwrap().as_binary_u8().to_vec()
    };
    let compilers = [
        ("hlslc", None),
        ("shaderc", Some(OptimizationLevel::Zero)),
        ("shaderc -O", Some(OptimizationLevel::Performance)),
    ];
    compilers.map(|(name, level)| {
        let modules = scratch.join(name).join("modules");
        std::fs::create_dir_all(&modules).unwrap();
        for (index, workload) in (0..count).zip(WORKLOADS.split("\n\n").cycle()) {
            let source = format!("#define SALT {}\n{workload}", index + 2);
            let module =
                level.map_or_else(|| by_hlslc(&source), |level| by_shaderc(&source, level));
            std::fs::write(modules.join(format!("{index}.spv")), module).unwrap();
        }
        (name, scratch.join(name))
    })
}
