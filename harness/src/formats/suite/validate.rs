//! The faults of a case that show without compiling it.

use super::cell::Claims;
use super::planner;
use super::spec::{Layer, Spec};
use crate::model::compiler_needs::Feature;
use crate::model::flags;
use hlslc::builtins::Stage;

/// `word` is a key or name on the line at fault.
pub(super) struct Fault {
    pub word: String,
    pub message: String,
}

pub(super) fn fault(word: &str, message: impl ToString) -> Fault {
    Fault {
        word: word.to_owned(),
        message: message.to_string(),
    }
}

/// Returns the cells that the case claims.
pub(super) fn check(spec: &Spec) -> Result<Claims, Fault> {
    if spec.expect.is_empty() {
        return Err(fault(
            "expect",
            "the case checks nothing: list a buffer or an image under `expect`",
        ));
    }
    if spec.own_golden.is_some() {
        return Err(fault(
            "own_golden",
            "`own_golden` belongs to a value of an axis",
        ));
    }
    for pass in &spec.passes {
        let has_resources = !(pass.buffers.is_empty()
            && pass.images.is_empty()
            && pass.samplers.is_empty()
            && pass.scenes.is_empty());
        let has_claims =
            !(pass.expect.is_empty() && pass.proves.is_empty() && pass.requires.is_empty());
        let has_settings =
            pass.robust_access.is_some() || pass.no_twin.is_some() || pass.own_golden.is_some();
        if has_resources
            || has_claims
            || has_settings
            || !pass.passes.is_empty()
            || !pass.axes.is_unset()
        {
            return Err(fault(
                "passes",
                "a pass holds only shaders, state and work: the rest belongs to the whole case",
            ));
        }
    }
    planner::check_resources(spec)?;
    let mut stages = Vec::new();
    for mut pass in spec.each_pass() {
        stages.extend(check_shaders(&pass)?);
        planner::check_work(&pass)?;
        if let Some(path) = pass.paths_mut().find(|path| !path.is_file()) {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            return Err(fault(&name, format!("there is no file {}", path.display())));
        }
    }
    let mut claims = Claims::default();
    for text in &spec.proves {
        let stage = claims
            .add(text)
            .map_err(|message| fault("proves", message))?;
        if !stages.contains(&stage) {
            let message = format!(
                "the case claims `{text}` and has no {} shader",
                stage.name()
            );
            return Err(fault("proves", message));
        }
    }
    Ok(claims)
}

fn check_shaders(pass: &Spec) -> Result<Vec<Stage>, Fault> {
    let one_of = |key: &str, value: &Option<String>, allowed: &[&str]| match value {
        Some(value) if !allowed.contains(&value.as_str()) => Err(fault(
            key,
            format!("`{key}` is `{value}`, not one of {}", allowed.join(", ")),
        )),
        _ => Ok(()),
    };
    one_of(
        "vulkan",
        &pass.vulkan,
        &["1.0", "1.1", "1.1spirv1.4", "1.2", "1.3"],
    )?;
    let models = [
        "6.0", "6.1", "6.2", "6.3", "6.4", "6.5", "6.6", "6.7", "6.8", "6.9", "6.10",
    ];
    one_of("shader_model", &pass.shader_model, &models)?;
    for name in &pass.compiler_needs {
        Feature::named(name).map_err(|message| fault(name, message))?;
    }
    let mut stages = Vec::new();
    for (name, shader) in pass.each_shader() {
        let stage = shader.stage().map_err(|message| fault(name, message))?;
        flags::check(&[&pass.flags[..], &shader.flags].concat())
            .map_err(|(flag, message)| fault(flag, message))?;
        if shader.hlsl.is_none() && shader.glsl.is_none() && shader.spirv.is_none() {
            return Err(fault(
                name,
                format!("the shader `{name}` has none of `hlsl`, `glsl` and `spirv`"),
            ));
        }
        if stages.contains(&stage) && (!stage.is_ray_tracing() || stage == Stage::RayGeneration) {
            return Err(fault(
                name,
                format!("a pass has one {} shader", stage.name()),
            ));
        }
        stages.push(stage);
    }
    let has = |stage| stages.contains(&stage);
    let is_pipeline = match (&pass.dispatch, pass.draw.is_some(), &pass.trace) {
        (Some(_), false, None) => stages == [Stage::Compute],
        (None, true, None) if has(Stage::Mesh) => stages
            .iter()
            .all(|stage| matches!(stage, Stage::Amplification | Stage::Mesh | Stage::Pixel)),
        (None, true, None) => {
            has(Stage::Vertex)
                && has(Stage::Hull) == has(Stage::Domain)
                && stages.iter().all(|s| *s <= Stage::Pixel)
        }
        (None, false, Some(_)) => {
            has(Stage::RayGeneration) && stages.iter().all(|stage| stage.is_ray_tracing())
        }
        _ => {
            return Err(fault(
                "shaders",
                "a pass needs exactly one of `dispatch`, `draw` and `trace`",
            ));
        }
    };
    if !is_pipeline {
        let names: Vec<_> = stages.iter().map(|stage| stage.name()).collect();
        return Err(fault(
            "shaders",
            format!(
                "the stages [{}] are not a pipeline for this work",
                names.join(", ")
            ),
        ));
    }
    Ok(stages)
}
