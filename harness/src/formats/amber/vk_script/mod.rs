//! Reads VkScript, as google/amber's `docs/vk_script.md` defines it. It has one pipeline, whose
//! state changes between runs, so each run gets a copy of the pipeline as it then is.

mod buffers;
mod state;
mod test;
mod vertices;

use super::checks::Tolerance;
use super::script::*;
use super::shaders::{from_hex, inline_path, passthrough};
use super::tokens::{Fault, Result, Tokens};
use super::types::Type;
use crate::model::plan::{Format, Numeric};
use crate::model::source::Code;
use hlslc::builtins::Stage;
use std::collections::HashSet;
use std::path::Path;

/// The index of the colour attachment among the buffers.
const FRAMEBUFFER: usize = 0;
/// The index of the pipeline as the sections declare it, which `clear` uses.
const FIRST_PIPELINE: usize = 0;

const STAGES: [(&str, Stage); 6] = [
    ("vertex", Stage::Vertex),
    ("tessellation control", Stage::Hull),
    ("tessellation evaluation", Stage::Domain),
    ("geometry", Stage::Geometry),
    ("fragment", Stage::Pixel),
    ("compute", Stage::Compute),
];

/// Whether the first line that is neither empty nor a comment opens a section.
pub(super) fn starts_with_section(text: &str) -> bool {
    Tokens::new(text, 1)
        .next_on_any_line()
        .is_some_and(|word| word.starts_with('['))
}

pub(super) fn parse(path: &Path, text: &str) -> Result<Script> {
    let format = Format::Bgra {
        channels: 4,
        numeric: Numeric::Unorm,
    };
    let mut parser = Parser {
        script: Script::default(),
        pipeline: Pipeline::new(PipelineKind::Graphics),
        tolerances: Vec::new(),
        typed_buffers: HashSet::new(),
        push_constant_type: None,
    };
    parser
        .script
        .buffers
        .push(Buffer::new("framebuffer", Type::Texel(format)));
    parser.pipeline.colors.insert(
        0,
        ColorAttachment {
            buffer: FRAMEBUFFER,
            level: 0,
        },
    );

    // The test uses the other sections, wherever they stand.
    let (tests, others): (Vec<_>, Vec<_>) = sections(text)?
        .into_iter()
        .partition(|it| it.name == "test");
    for section in &others {
        parser.section(path, section)?;
    }
    for (index, extent) in parser.pipeline.attachment_extents() {
        parser.script.buffers[index].set_extent(extent);
    }
    parser.script.pipelines.push(parser.pipeline.clone());
    for section in &tests {
        parser.test(&mut section.tokens())?;
    }
    // A buffer is bound from the start, wherever the test first names it.
    for pipeline in &mut parser.script.pipelines {
        pipeline.bindings.clone_from(&parser.pipeline.bindings);
    }
    Ok(parser.script)
}

struct Section<'a> {
    name: &'a str,
    /// Of the heading.
    line: usize,
    text: &'a str,
}

impl<'a> Section<'a> {
    fn tokens(&self) -> Tokens<'a> {
        Tokens::new(self.text, self.line + 1)
    }
}

fn sections(text: &str) -> Result<Vec<Section<'_>>> {
    let mut sections: Vec<Section> = Vec::new();
    let (mut body_start, mut end) = (0, 0);
    for (line, content) in (1..).zip(text.split_inclusive('\n')) {
        end += content.len();
        // An attribute in a shader starts with two brackets.
        let heading = content
            .strip_prefix('[')
            .filter(|rest| !rest.starts_with('['));
        match (heading, sections.last_mut()) {
            (Some(heading), _) => {
                let unclosed = || Fault {
                    line,
                    message: "the section's name has no `]`".into(),
                };
                let (name, _) = heading.split_once(']').ok_or_else(unclosed)?;
                sections.push(Section {
                    name,
                    line,
                    text: "",
                });
                body_start = end;
            }
            (None, Some(open)) => open.text = &text[body_start..end],
            (None, None) => Tokens::new(content, line).end_line()?,
        }
    }
    Ok(sections)
}

struct Parser {
    script: Script,
    /// As the commands so far have left it.
    pipeline: Pipeline,
    tolerances: Vec<Tolerance>,
    /// The buffers that a command has given a type. Until then, one that has a size holds bytes.
    typed_buffers: HashSet<usize>,
    push_constant_type: Option<Type>,
}

impl Parser {
    fn section(&mut self, path: &Path, section: &Section) -> Result<()> {
        match section.name {
            "comment" => Ok(()),
            "require" => self.require(&mut section.tokens()),
            "indices" => self.indices(&mut section.tokens()),
            "vertex data" => self.vertex_data(&mut section.tokens()),
            _ => self.shader(path, section).map_err(|message| Fault {
                line: section.line,
                message,
            }),
        }
    }

    fn shader(&mut self, path: &Path, section: &Section) -> std::result::Result<(), String> {
        let unknown = || format!("`[{}]` is not a section", section.name);
        let (stage_name, form) = section.name.split_once(" shader").ok_or_else(unknown)?;
        let (_, stage) = *STAGES
            .iter()
            .find(|(name, _)| *name == stage_name)
            .ok_or_else(unknown)?;
        let code = match form {
            "" => Code::Glsl(section.text.into()),
            " spirv" => Code::Assembly(section.text.into()),
            " spirv hex" => from_hex(section.text)?,
            " passthrough" if stage == Stage::Vertex => passthrough(),
            _ => return Err(unknown()),
        };
        if self.has(stage) {
            return Err(format!("there is already a {stage_name} shader"));
        }
        self.pipeline
            .shaders
            .push(Attached::new(self.script.shaders.len(), stage));
        let path = inline_path(path, stage.name(), &code);
        self.script.shaders.push(Shader {
            path,
            stage: Some(stage),
            code,
            target: None,
        });
        Ok(())
    }

    fn has(&self, stage: Stage) -> bool {
        self.pipeline
            .shaders
            .iter()
            .any(|shader| shader.stage == stage)
    }

    fn require(&mut self, tokens: &mut Tokens) -> Result<()> {
        while let Some(word) = tokens.next_on_any_line() {
            let buffers = &mut self.script.buffers;
            match word {
                "framebuffer" => buffers[FRAMEBUFFER] = attachment(word, tokens)?,
                "depthstencil" => {
                    self.pipeline.depth_stencil = Some(buffers.len());
                    buffers.push(attachment(word, tokens)?);
                }
                "fbsize" => self.pipeline.framebuffer_size = tokens.several(Tokens::positive)?,
                // A case is data, so its time limit is the run's.
                "fence_timeout" => _ = tokens.integer::<u32>()?,
                _ if self.script.needs.add_feature(word) => {}
                _ if word.starts_with("VK_") => self.script.needs.add_extension(word),
                _ => return Err(tokens.unexpected("a feature or an extension", word)),
            }
            tokens.end_line()?;
        }
        Ok(())
    }
}

fn attachment(name: &str, tokens: &mut Tokens) -> Result<Buffer> {
    let mut buffer = Buffer::new(
        name,
        Type::Texel(tokens.parse("a format", Format::from_name)?),
    );
    buffer
        .use_for_texels()
        .map_err(|message| tokens.fault(message))?;
    Ok(buffer)
}
