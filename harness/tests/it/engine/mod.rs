//! Plans written here, run through a worker pool on the default device, with GLSL shaders.

mod compute;
mod faults;
mod graphics;
mod limits;
mod rays;

use hlslc::builtins::Stage;
use shaderproof::device::Validation;
use shaderproof::plan::Execution;
use shaderproof::plan::*;
use shaderproof::worker::{Pool, Settings};
use shaderproof::{Executor, Isolation};
use std::sync::LazyLock;

const FLOAT4: Format = Format::Color {
    channels: 4,
    bits: 32,
    numeric: Numeric::Float,
};
const UINT: Format = Format::Color {
    channels: 1,
    bits: 32,
    numeric: Numeric::Uint,
};
const RGBA8: Format = Format::Color {
    channels: 4,
    bits: 8,
    numeric: Numeric::Unorm,
};
const POISON: u32 = 0xCDCD_CDCD;

fn settings() -> Settings {
    Settings {
        device: std::env::var("SHADERPROOF_DEVICE").ok(),
        validation: Validation::On,
        ..Settings::new(env!("CARGO_BIN_EXE_shaderproof"))
    }
}

static POOL: LazyLock<Pool> = LazyLock::new(|| Pool::start(settings()).unwrap());

fn run(plan: &Plan) -> Readback {
    match POOL.execute(plan, Isolation::Shared { name: "" }) {
        Execution::Finished(readback) => readback,
        other => panic!("{other:#?}"),
    }
}

/// Fails a test that cannot run. Rust's tests cannot skip, and one that returned would be a pass.
#[track_caller]
fn require(feature: &str) {
    assert!(
        POOL.device().has(feature),
        "{} lacks {feature}: set SHADERPROOF_DEVICE=lavapipe, for the one that scripts/setup pins",
        POOL.device().name
    );
}

/// `text` may use `seen`, an array of words at binding 0.
fn glsl(stage: Stage, text: &str) -> Module {
    use shaderc::ShaderKind::*;
    static COMPILER: LazyLock<shaderc::Compiler> =
        LazyLock::new(|| shaderc::Compiler::new().unwrap());
    let kinds = [
        Vertex,
        TessControl,
        TessEvaluation,
        Geometry,
        Fragment,
        Compute,
        Task,
        Mesh,
        RayGeneration,
        Intersection,
        AnyHit,
        ClosestHit,
        Miss,
        Callable,
    ];
    let extension = match stage {
        Stage::Amplification | Stage::Mesh => "#extension GL_EXT_mesh_shader : require",
        _ if stage.is_ray_tracing() => "#extension GL_EXT_ray_tracing : require",
        _ => "",
    };
    let source = format!(
        "#version 460\n{extension}\nlayout(binding = 0) buffer Seen {{ uint seen[]; }};\n{text}"
    );
    let mut options = shaderc::CompileOptions::new().unwrap();
    options.set_target_env(
        shaderc::TargetEnv::Vulkan,
        shaderc::EnvVersion::Vulkan1_2 as u32,
    );
    let artifact = COMPILER.compile_into_spirv(
        &source,
        kinds[stage as usize],
        "test",
        "main",
        Some(&options),
    );
    Module {
        words: artifact
            .unwrap_or_else(|error| panic!("{error}"))
            .as_binary()
            .to_vec(),
    }
}

/// One pass, with `words` of poison as `seen`.
fn plan(shaders: &[(Stage, &str)], words: usize, work: Work) -> Plan {
    let mut plan = Plan {
        buffers: vec![buffer(&vec![POISON; words.max(1)])],
        ..Plan::default()
    };
    add_pass(&mut plan, shaders, work);
    plan
}

fn add_pass(plan: &mut Plan, shaders: &[(Stage, &str)], work: Work) {
    let shader = |&(stage, text): &(Stage, &str)| {
        plan.modules.push(glsl(stage, text));
        let module = plan.modules.len() - 1;
        Shader::new(module, stage, "main")
    };
    let shaders = shaders.iter().map(shader).collect();
    plan.push_pass(Pass::new(shaders, work));
    bind(plan, 0, &[Descriptor::StorageBuffer(0.into())]);
}

fn compute(text: &str, words: usize) -> Plan {
    plan(
        &[(Stage::Compute, text)],
        words,
        Work::Dispatch {
            base: [0; 3],
            groups: [1; 3],
        },
    )
}

/// Adds a binding to the last pass.
fn bind(plan: &mut Plan, binding: u32, descriptors: &[Descriptor]) {
    plan.passes.last_mut().unwrap().bindings.push(Binding {
        set: 0,
        binding,
        descriptors: descriptors.to_vec(),
    });
}

fn buffer(words: &[u32]) -> Buffer {
    Buffer {
        name: "buffer".into(),
        data: bytes(words),
        read_back: true,
        addresses: Vec::new(),
    }
}

fn image(format: Format, [width, height]: [u32; 2], initial: ImageContents) -> Image {
    let (kind, extent) = (ImageKind::D2, [width, height, 1]);
    Image {
        name: "image".into(),
        format,
        kind,
        extent,
        layers: 1,
        mip_levels: 1,
        samples: 1,
        initial,
        read_back: true,
    }
}

fn bytes(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

fn words(bytes: &[u8]) -> Vec<u32> {
    bytes
        .as_chunks()
        .0
        .iter()
        .map(|&word| u32::from_le_bytes(word))
        .collect()
}

fn seen(plan: &Plan) -> Vec<u32> {
    words(&run(plan).buffers[0])
}
