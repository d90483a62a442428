//! Reads AmberScript, as google/amber's `docs/amber_script.md` defines it.

mod bindings;
mod buffers;
mod commands;
mod pipelines;
mod rays;
mod shaders;
mod state;

use super::script::Script;
use super::tokens::{Result, Tokens};
use super::types::Type;
use crate::model::plan::Geometry;
use std::collections::HashMap;
use std::path::{Path, PathBuf};

pub(super) fn parse(path: &Path, text: &str) -> Result<Script> {
    let mut parser = Parser {
        path,
        tokens: Tokens::new(text, 1),
        script: Script::default(),
        names: HashMap::new(),
        structs: Vec::new(),
        bottom_levels: Vec::new(),
    };
    while let Some(command) = parser.tokens.next_on_any_line() {
        parser.top_level(command)?;
        parser.tokens.end_line()?;
    }
    Ok(parser.script)
}

/// Each kind of thing has names of its own.
#[derive(Clone, Copy, PartialEq, Eq, Hash, strum::Display)]
#[strum(serialize_all = "lowercase")]
enum Named {
    Shader,
    Buffer,
    Sampler,
    Pipeline,
    Struct,
    #[strum(to_string = "bottom-level structure")]
    BottomLevel,
    #[strum(to_string = "top-level structure")]
    TopLevel,
}

struct Parser<'a> {
    path: &'a Path,
    tokens: Tokens<'a>,
    script: Script,
    /// The index of each thing among those of its kind.
    names: HashMap<(Named, &'a str), usize>,
    structs: Vec<Type>,
    bottom_levels: Vec<Vec<Geometry>>,
}

impl<'a> Parser<'a> {
    fn top_level(&mut self, command: &'a str) -> Result<()> {
        match command {
            "DEVICE_FEATURE" | "DEVICE_PROPERTY" => {
                let needs = &mut self.script.needs;
                let what = "the name of a feature or a property";
                self.tokens
                    .parse(what, |name| needs.add_feature(name).then_some(()))?;
            }
            "DEVICE_EXTENSION" => self
                .script
                .needs
                .add_extension(self.tokens.word("an extension")?),
            "INSTANCE_EXTENSION" => self
                .script
                .needs
                .add_instance_extension(self.tokens.word("an extension")?),
            "SET" => {
                self.tokens.expect("ENGINE_DATA")?;
                self.tokens.expect("fence_timeout_ms")?;
                // A case is data, so its time limit is the run's.
                self.tokens.integer::<u32>()?;
            }
            "VIRTUAL_FILE" => self.virtual_file()?,
            "SHADER" => self.shader()?,
            "STRUCT" => self.structure()?,
            "BUFFER" => self.buffer()?,
            "IMAGE" => self.image()?,
            "SAMPLER" => self.sampler()?,
            "ACCELERATION_STRUCTURE" => self.acceleration_structure()?,
            "PIPELINE" => self.pipeline()?,
            "DERIVE_PIPELINE" => self.derived_pipeline()?,
            "REPEAT" => self.repeat()?,
            _ => {
                let step = self.step(command)?;
                self.script.steps.push(step);
            }
        }
        Ok(())
    }

    /// Reads a name that no other thing of its kind has. It is known once it is [`Self::declare`]d.
    fn new_name(&mut self, kind: Named) -> Result<&'a str> {
        let name = self.tokens.word(&format!("a name for the {kind}"))?;
        if self.names.contains_key(&(kind, name)) {
            return self
                .tokens
                .fail(format!("there is already a {kind} named `{name}`"));
        }
        Ok(name)
    }

    fn declare(&mut self, kind: Named, name: &'a str, index: usize) {
        self.names.insert((kind, name), index);
    }

    /// Reads the name of a thing that was declared, and returns its index.
    fn named(&mut self, kind: Named) -> Result<usize> {
        let name = self.tokens.word(&format!("the name of a {kind}"))?;
        let index = self.names.get(&(kind, name)).copied();
        index.ok_or_else(|| {
            self.tokens
                .fault(format!("there is no {kind} named `{name}`"))
        })
    }

    /// Reads the path of a file on disk, which starts from the script's folder.
    fn file(&mut self) -> Result<PathBuf> {
        let path = self.path.with_file_name(self.tokens.path()?);
        if !path.is_file() {
            return self
                .tokens
                .fail(format!("there is no file {}", path.display()));
        }
        self.script.files.push(path.clone());
        Ok(path)
    }

    /// Puts an error that has no line yet on the current one.
    fn here<T>(&self, result: std::result::Result<T, impl ToString>) -> Result<T> {
        result.map_err(|message| self.tokens.fault(message))
    }

    /// Reads the words of a block up to its `END`, and gives each to `read`.
    fn block(
        &mut self,
        name: &str,
        mut read: impl FnMut(&mut Self, &'a str) -> Result<()>,
    ) -> Result<()> {
        let start = self.tokens.line();
        while let Some(word) = self.tokens.next_in_block(name, start)? {
            read(self, word)?;
        }
        Ok(())
    }

    fn unknown<T>(&self, word: &str, place: &str) -> Result<T> {
        self.tokens
            .fail(format!("`{word}` is not known in {place}"))
    }
}
