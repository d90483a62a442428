//! `init --from`: a first case for a shader or a module, written from what the module declares.

mod graphics;
mod resources;
mod shader_file;

pub(crate) use shader_file::ShaderFile;

use crate::formats::suite::spec::VERSION;
use crate::judge::compare::quoted;
use crate::spirv::reflect::Reflection;
use anyhow::{Result, ensure};
use hlslc::builtins::Stage;
use resources::Resources;

pub(crate) struct Skeleton {
    pub case: String,
    /// A GLSL shader for the stage that the file lacks, which the case names.
    pub companion: Option<String>,
}

/// The paths by which the case names its files.
pub(crate) struct Paths<'a> {
    pub shader: &'a str,
    pub companion: &'a str,
}

pub(crate) fn skeleton(file: &ShaderFile, paths: &Paths) -> Result<Skeleton> {
    let pipeline = file.compile()?;
    let mut text = format!(
        "# Written by `shaderproof init --from`. Every size and value is a placeholder.\n\
         version: {VERSION}\n{}shaders:\n",
        pipeline.settings
    );
    let mut resources = Resources::default();
    for shader in &pipeline.shaders {
        text += &file.shader_line(shader.entry.stage, &shader.entry.name, paths.shader);
        text += &specialization_note(&shader.reflection);
        resources.add_those_of(shader)?;
    }
    let mut companion = None;
    let work = if pipeline.shaders[0].entry.stage == Stage::Compute {
        "dispatch: { groups: [1, 1, 1] }\n".to_owned()
    } else {
        let draw = graphics::draw(&pipeline.shaders, &mut resources);
        if let Some((stage, glsl)) = draw.companion {
            text += &format!(
                "  {}: {{ glsl: {} }}\n",
                stage.name(),
                quoted(paths.companion)
            );
            companion = Some(glsl);
        }
        draw.keys
    };
    ensure!(
        !resources.outputs.is_empty(),
        "{} can write no buffer or image, so a case would have nothing to compare",
        file.path.display()
    );
    text += &(resources.sections() + &work + "expect:\n");
    for name in &resources.outputs {
        text += &format!("  {}: exact\n", quoted(name));
    }
    Ok(Skeleton {
        case: text,
        companion,
    })
}

fn specialization_note(reflection: &Reflection) -> String {
    let mut names = Vec::new();
    for constant in &reflection.specialization_constants {
        names.push(match constant.name.as_str() {
            "" => constant.id.to_string(),
            name => quoted(name),
        });
    }
    if names.is_empty() {
        return String::new();
    }
    format!("  # Its `specialization` may set: {}\n", names.join(", "))
}
