//! What the targets of `harness/fuzz` call. Each takes an input as far as it can go without a
//! device. Any error is a good answer: only a panic, a hang or a runaway allocation is a finding.

use crate::compile::{self, Compiler, Route};
use crate::formats::readers::CaseFile;
use crate::formats::{amber, lit, suite};
use crate::model::case::Case;
use crate::model::device::DeviceInfo;
use crate::model::plan::{Module, Plan, Readback, Texels};
use crate::model::source::Language;
use crate::spirv::check;
use crate::spirv::reflect::{Reflection, ResourceKind};
use crate::spirv::requirements::Requirements;
use crate::spirv::{Editor, Index};
use crate::support::yaml;
use std::path::Path;

pub fn module(bytes: &[u8]) {
    let Ok(module) = Module::from_bytes(bytes) else {
        return;
    };
    let (_, requirements) = (
        check::check(&module.words),
        Requirements::read(&module.words),
    );
    let _ = requirements.as_ref().map(Requirements::of_module);
    edit(&module);
    let Ok(reflection) = Reflection::of(&module.words) else {
        return;
    };
    for entry in &reflection.entry_points {
        let _ = requirements
            .as_ref()
            .map(|all| all.of_entry_point(entry.stage, &entry.name));
    }
    for resource in &reflection.resources {
        if let ResourceKind::UniformBuffer(layout) | ResourceKind::StorageBuffer(layout) =
            &resource.kind
        {
            std::hint::black_box(layout.size());
        }
    }
}

/// Writes a module back unchanged, and then cut down to its first entry point.
fn edit(module: &Module) -> Option<()> {
    let index = Index::of(&module.words).ok()?;
    let mut editor = Editor::new(&index);
    assert_eq!(editor.finish().ok()?, *module);
    editor.keep_only_entry(index.entries().first()?);
    Index::of(&editor.finish().ok()?.words).ok()?;
    Some(())
}

pub fn lit_test(text: &str) {
    let file = CaseFile {
        path: Path::new("input.test"),
        name: "input.test",
        text,
        lit: &lit::Options {
            images: Some("images".into()),
            features: Vec::new(),
            root: None,
        },
    };
    for case in lit::read(&file).unwrap_or_default() {
        rehearse(&*case);
    }
}

pub fn amber_script(text: &str) {
    let file = CaseFile {
        path: Path::new("input.amber"),
        name: "input.amber",
        text,
        lit: &lit::Options::default(),
    };
    for case in amber::read(&file).unwrap_or_default() {
        rehearse(&*case);
    }
}

pub fn yaml_case(path: &Path) {
    suite::load(path)
        .iter()
        .flatten()
        .take(2)
        .for_each(|case| _ = rehearse(case));
}

/// Compiles and plans a case, and judges it as if the device had written nothing.
fn rehearse(case: &dyn Case) -> Option<()> {
    let (device, compiler) = (DeviceInfo::default(), Compiler::new(Route::Hlslc));
    case.expected_failure(&device);
    let sources = case.shaders(Language::Hlsl, &device).ok()?;
    let modules = sources
        .iter()
        .map(|source| compiler.compile(source).ok())
        .collect::<Option<_>>()?;
    let plan = case.plan(modules, &device).ok()?;
    plan.validate().ok()?;
    plan.lacks(&device);
    case.judge(&plan, &untouched(&plan), &device);
    Some(())
}

fn untouched(plan: &Plan) -> Readback {
    let texels = |size| Texels {
        data: vec![0; size],
        stencil: vec![0; size / 4],
    };
    Readback {
        remarks: Default::default(),
        buffers: plan
            .buffers
            .iter()
            .map(|buffer| buffer.data.clone())
            .collect(),
        images: plan
            .images
            .iter()
            .map(|image| texels(image.bytes() as usize))
            .collect(),
    }
}

/// A case of a suite, as seeds for the targets.
pub struct Example {
    /// The case's YAML, with its includes merged.
    pub case: String,
    pub golden: String,
    /// The flags and the preprocessed text of each shader.
    pub shaders: Vec<(Vec<String>, String)>,
    /// What shaderc makes of the GLSL.
    pub twins: Vec<Vec<u8>>,
}

/// The first and the last case of each file below `folder`, which must be an absolute path.
pub fn examples(folder: &Path) -> Vec<Example> {
    let files = walkdir::WalkDir::new(folder)
        .into_iter()
        .flatten()
        .filter(|entry| suite::is_yaml(entry.path()));
    let files: Vec<_> = files
        .filter_map(|entry| suite::load(entry.path()).ok())
        .collect();
    files
        .iter()
        .flat_map(|cases| [cases.first(), cases.last()])
        .flatten()
        .filter_map(example)
        .collect()
}

fn example(case: &suite::YamlCase) -> Option<Example> {
    let sources = |language| {
        case.shaders(language, &DeviceInfo::default())
            .unwrap_or_default()
            .into_iter()
    };
    let shaders = sources(Language::Hlsl).filter_map(|source| {
        let text = compile::hlslc(&source, &[&source.flags[..], &["-P".into()]].concat()).ok()?;
        Some((source.flags, String::from_utf8(text).ok()?))
    });
    let twins = sources(Language::Glsl)
        .filter_map(|source| Compiler::new(Route::Shaderc).compile(&source).ok());
    Some(Example {
        case: yaml::to_text(&case.spec).ok()?,
        golden: yaml::read_text(&case.golden_path).ok()?,
        shaders: shaders.collect(),
        twins: twins.map(|module| module.bytes()).collect(),
    })
}
