//! Where in its source an instruction comes from, by `OpLine` or by the non-semantic `DebugLine`.

use super::{Id, Index, Instruction, read_string};
use rspirv::spirv::Op;
use std::fmt;

const DEBUG_INFO: &str = "NonSemantic.Shader.DebugInfo.100";
const DEBUG_LINE: u32 = 103;
const DEBUG_NO_LINE: u32 = 104;

pub(crate) struct SourceLine {
    pub file: String,
    pub number: u32,
    /// Where the module holds its source.
    pub text: Option<String>,
}

impl fmt::Display for SourceLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}:{}", self.file, self.number)?;
        self.text
            .iter()
            .try_for_each(|text| write!(f, "    {text}"))
    }
}

impl Index {
    /// The name of an extended instruction set.
    pub fn imported_set(&self, set: Id) -> Option<String> {
        let import = self.definition(set).filter(|it| it.is(Op::ExtInstImport))?;
        Some(read_string(&import.operands).0)
    }

    /// The line of the instruction at this position in [`Self::instructions`].
    pub fn source_line(&self, position: usize) -> Option<SourceLine> {
        let is_debug = |it: &Instruction| {
            it.is(Op::ExtInst)
                && matches!(it.operands[1], DEBUG_LINE | DEBUG_NO_LINE)
                && self
                    .imported_set(it.operands[0])
                    .is_some_and(|set| set == DEBUG_INFO)
        };
        let mut earlier = self.instructions.get(..position)?.iter().rev();
        let marker = earlier.find(|it| it.is_line() || it.is(Op::Label) || is_debug(it))?;
        let (file, number) = match (marker.op()?, &marker.operands[..]) {
            (Op::Line, &[file, number, _]) => (file, number),
            (Op::ExtInst, &[_, DEBUG_LINE, source, number, ..]) => (
                *self.definition(source)?.operands.get(2)?,
                self.constant(number)?,
            ),
            _ => return None,
        };
        Some(SourceLine {
            file: read_string(&self.definition(file)?.operands).0,
            number,
            text: line_of(&self.source_text(file), number).map(|it| it.trim().to_owned()),
        })
    }

    /// What `OpSource` holds of the file that this string names.
    fn source_text(&self, file: Id) -> String {
        let is_its_source =
            |it: &&Instruction| it.is(Op::Source) && it.operands.get(2) == Some(&file);
        let mut rest = self.instructions.iter().skip_while(|it| !is_its_source(it));
        let first = rest.next().map(|it| &it.operands[3..]);
        let continued = rest.take_while(|it| it.is(Op::SourceContinued));
        let parts = first
            .into_iter()
            .chain(continued.map(|it| &it.operands[..]));
        parts.map(|words| read_string(words).0).collect()
    }
}

/// The last line that `#line` leaves with this number, before any that names another file.
fn line_of(source: &str, wanted: u32) -> Option<&str> {
    let (mut number, mut found) = (1u32, None);
    for line in source.lines() {
        match line.split_whitespace().collect::<Vec<_>>()[..] {
            ["#line", next] => number = next.parse().ok()?,
            ["#line", ..] => break,
            _ => {
                if number == wanted {
                    found = Some(line);
                }
                number = number.saturating_add(1);
            }
        }
    }
    found
}
