//! Source files and lines, as `OpSource` and `OpLine` or in `NonSemantic.Shader.DebugInfo.100`.

use super::sections::Section;
use super::{Id, Writer};
use crate::diagnostic::{Diagnostics, Span};
use crate::ir::{self, Inst};
use rspirv::dr::Operand;
use rspirv::spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op, SourceLanguage};
use rustc_hash::FxHashMap;
use std::rc::Rc;

/// An instruction holds 65,535 words, a few of which are not text.
const LONGEST_TEXT_BYTES: usize = 65_500 * 4;
pub const TOOL: &str = concat!("hlslc ", env!("CARGO_PKG_VERSION"));

struct File {
    name: String,
    text: String,
    /// The offset in the space of spans at which each line starts.
    lines: Vec<u32>,
}

/// A place in the source. Lines and columns count from 1.
#[derive(Clone, Copy, PartialEq)]
pub struct Position {
    /// The file's `OpString`, or its `DebugSource`.
    pub file: Id,
    pub line: u32,
    pub column: u32,
}

#[derive(Default)]
pub struct Sources {
    files: Vec<Rc<File>>,
    /// Each file that is declared, by name.
    declared: FxHashMap<String, Id>,
    strings: FxHashMap<String, Id>,
    /// What the instructions so far in the open block have set.
    line: Option<Position>,
    scope: Option<ir::ScopeId>,
}

impl Sources {
    pub fn of(diagnostics: &Diagnostics) -> Sources {
        let files = diagnostics.files().iter().map(|file| {
            let breaks = file
                .text
                .match_indices('\n')
                .map(|(at, _)| file.start + at as u32 + 1);
            Rc::new(File {
                name: file.name.clone(),
                // A zero byte would end a SPIR-V string.
                text: file.text.replace('\0', " "),
                lines: [file.start].into_iter().chain(breaks).collect(),
            })
        });
        Sources {
            files: files.collect(),
            ..Sources::default()
        }
    }

    /// A line and a scope last to the end of their block.
    pub fn start_block(&mut self) {
        (self.line, self.scope) = (None, None);
    }
}

/// The text in at least one piece, each short enough for an instruction.
fn pieces(mut text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    loop {
        let (piece, rest) = text.split_at(text.floor_char_boundary(LONGEST_TEXT_BYTES));
        pieces.push(piece);
        if rest.is_empty() {
            return pieces;
        }
        text = rest;
    }
}

impl Writer<'_> {
    pub(super) fn string(&mut self, text: &str) -> Id {
        if let Some(id) = self.sources.strings.get(text) {
            return *id;
        }
        let id = self.id();
        self.out
            .add_operands(Section::Strings, Op::String, None, Some(id), [text.into()]);
        self.sources.strings.insert(text.to_owned(), id);
        id
    }

    /// Declares the file that `span` is in, if that has not been done.
    pub(super) fn position(&mut self, span: Span) -> Option<Position> {
        let files = &self.sources.files;
        let file = files[files
            .partition_point(|file| file.lines[0] <= span.start)
            .checked_sub(1)?]
        .clone();
        let id = match self.sources.declared.get(&file.name) {
            Some(id) => *id,
            None => self.declare_file(&file),
        };
        let line = file.lines.partition_point(|start| *start <= span.start);
        Some(Position {
            file: id,
            line: line as u32,
            column: span.start - file.lines[line - 1] + 1,
        })
    }

    fn declare_file(&mut self, file: &File) -> Id {
        let name = self.string(&file.name);
        let pieces = if self.options.debug.source {
            pieces(&file.text)
        } else {
            Vec::new()
        };
        let mut id = name;
        if self.options.debug.variables {
            let texts: Vec<_> = pieces.iter().map(|piece| self.string(piece)).collect();
            let (first, rest) = texts.split_at(texts.len().min(1));
            id = self.declare_debug(DebugOp::DebugSource, &[&[name], first].concat());
            for text in rest {
                self.declare_debug(DebugOp::DebugSourceContinued, &[*text]);
            }
        } else {
            let version = 600 + 10 * self.options.shader_model;
            let mut operands = vec![
                SourceLanguage::HLSL.into(),
                Operand::LiteralBit32(version),
                Operand::IdRef(name),
            ];
            operands.extend(pieces.first().map(|piece| Operand::from(*piece)));
            self.out
                .add_operands(Section::Strings, Op::Source, None, None, operands);
            for piece in pieces.iter().skip(1) {
                self.out.add_operands(
                    Section::Strings,
                    Op::SourceContinued,
                    None,
                    None,
                    [(*piece).into()],
                );
            }
        }
        self.sources.declared.insert(file.name.clone(), id);
        id
    }

    /// Says where the instruction that is written next comes from.
    pub(super) fn locate(&mut self, inst: &Inst, function: &ir::Function) {
        if !self.options.debug.lines {
            return;
        }
        // What a pass made has no scope of its own, and stays in that of the code before it.
        if let Some(scope) = inst.scope.or(self.sources.scope).or(function.scope)
            && self.sources.scope.replace(scope) != Some(scope)
        {
            self.enter_scope(scope);
        }
        let Some(at) = self.position(inst.span) else {
            return;
        };
        if self
            .sources
            .line
            .replace(at)
            .is_some_and(|last| (last.file, last.line) == (at.file, at.line))
        {
            return;
        }
        if self.options.debug.variables {
            let [line, column] = [at.line, at.column].map(|number| self.uint(number));
            self.perform_debug(DebugOp::DebugLine, &[at.file, line, line, column, column]);
        } else {
            self.perform(Op::Line, &[at.file, at.line, at.column]);
        }
    }

    /// Records the compiler and its flags. SPIR-V 1.0 has no instruction for that.
    pub(super) fn name_the_tool(&mut self) {
        if self.options.debug.tool && self.module.spirv_minor >= 1 {
            let text = format!("{TOOL} {}", self.options.debug.flags);
            self.out.add_operands(
                Section::Tools,
                Op::ModuleProcessed,
                None,
                None,
                [text.into()],
            );
        }
    }
}
