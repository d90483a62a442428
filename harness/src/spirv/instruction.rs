//! One instruction as raw words, and the cutting of a module into instructions.
//!
//! The first word of an instruction holds its length, so no grammar is needed to find the next one.
//! An instruction that is newer than rspirv's grammar is therefore kept, with all of its words.

use super::grammar;
use rspirv::spirv::{MAGIC_NUMBER, Op};

/// The number that names a type, a value, a block or a function, such as the 7 of `%7`.
pub(crate) type Id = u32;

const HEADER_WORDS: usize = 5;

#[derive(Clone, Copy, Debug)]
pub(super) struct ModuleHeader {
    pub version: u32,
    pub generator: u32,
    /// Every id of a valid module is less than this.
    pub bound: Id,
    pub schema: u32,
}

impl ModuleHeader {
    pub fn words(self) -> [u32; HEADER_WORDS] {
        [
            MAGIC_NUMBER,
            self.version,
            self.generator,
            self.bound,
            self.schema,
        ]
    }

    pub fn set_minor_version(&mut self, minor: u8) {
        let mut bytes = self.version.to_le_bytes();
        bytes[1] = minor;
        self.version = u32::from_le_bytes(bytes);
    }

    pub fn minor_version(self) -> u8 {
        self.version.to_le_bytes()[1]
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Instruction {
    pub opcode: u16,
    pub result_type: Option<Id>,
    pub result: Option<Id>,
    /// The words after the result. An instruction from a module has at least those that its opcode
    /// requires, so they can be indexed. An unknown instruction has all of its words here, since
    /// nothing says whether it has a result.
    pub operands: Vec<u32>,
    /// Where the instruction starts in its module, in words. Zero for one that an editor made.
    pub offset: usize,
}

impl Instruction {
    pub fn new(
        op: Op,
        result_type: Option<Id>,
        result: Option<Id>,
        operands: impl IntoIterator<Item = u32>,
    ) -> Instruction {
        Instruction {
            opcode: op as u16,
            result_type,
            result,
            operands: operands.into_iter().collect(),
            offset: 0,
        }
    }

    /// `None` for an instruction that rspirv's grammar lacks.
    pub fn op(&self) -> Option<Op> {
        Op::from_u32(self.opcode.into())
    }

    pub fn is(&self, op: Op) -> bool {
        u32::from(self.opcode) == op as u32
    }

    /// Whether the opcode is numbered from `first` to `last`.
    pub fn is_within(&self, first: Op, last: Op) -> bool {
        (first as u32..=last as u32).contains(&self.opcode.into())
    }

    /// Whether the instruction only says where in the source the next ones come from.
    pub fn is_line(&self) -> bool {
        self.is(Op::Line) || self.is(Op::NoLine)
    }

    /// The pointer through which the instruction writes.
    pub fn written_pointer(&self) -> Option<Id> {
        let writes = matches!(self.op()?, Op::Store | Op::CopyMemory | Op::CopyMemorySized)
            || self.is_within(Op::AtomicStore, Op::AtomicXor);
        writes.then(|| self.operands[0])
    }

    pub(super) fn encode(&self, words: &mut Vec<u32>) -> Result<(), String> {
        let start = words.len();
        words.push(self.opcode.into());
        words.extend(
            self.result_type
                .iter()
                .chain(&self.result)
                .chain(&self.operands),
        );
        let length = words.len() - start;
        if length > u16::MAX.into() {
            return Err(format!(
                "an instruction of {length} words is too long for SPIR-V"
            ));
        }
        words[start] |= (length as u32) << 16;
        Ok(())
    }

    /// `words` are those after the first. `None` if they are too few for the opcode.
    fn decode(opcode: u16, words: &[u32], offset: usize) -> Option<Instruction> {
        let form = grammar::form(opcode);
        if words.len() < form.least_words {
            return None;
        }
        let operands_start = usize::from(form.has_result_type) + usize::from(form.has_result);
        Some(Instruction {
            opcode,
            result_type: form.has_result_type.then(|| words[0]),
            result: form.has_result.then(|| words[operands_start - 1]),
            operands: words[operands_start..].to_vec(),
            offset,
        })
    }
}

pub(super) fn split(words: &[u32]) -> Result<(ModuleHeader, Vec<Instruction>), String> {
    let Some((&[MAGIC_NUMBER, version, generator, bound, schema], mut rest)) =
        words.split_first_chunk::<HEADER_WORDS>()
    else {
        return Err("the module does not start with a SPIR-V header".into());
    };
    let mut instructions = Vec::with_capacity(rest.len() / 3);
    while let Some(&first) = rest.first() {
        let offset = words.len() - rest.len();
        let (length, opcode) = ((first >> 16) as usize, first as u16);
        let Some(([_, own @ ..], after)) = rest.split_at_checked(length) else {
            return Err(format!(
                "the module is truncated or corrupt at word {offset}"
            ));
        };
        let instruction = Instruction::decode(opcode, own, offset);
        instructions.push(instruction.ok_or_else(|| malformed(offset))?);
        rest = after;
    }
    let header = ModuleHeader {
        version,
        generator,
        bound,
        schema,
    };
    Ok((header, instructions))
}

pub(super) fn malformed(offset: usize) -> String {
    format!("the instruction at word {offset} is malformed")
}

/// The literal string that starts `words`, and the words after it.
pub(super) fn read_string(words: &[u32]) -> (String, &[u32]) {
    let bytes = words.iter().flat_map(|word| word.to_le_bytes());
    let bytes: Vec<u8> = bytes.take_while(|&byte| byte != 0).collect();
    let rest = words.get(bytes.len() / 4 + 1..).unwrap_or_default();
    (String::from_utf8_lossy(&bytes).into_owned(), rest)
}

/// A literal string, which ends with a zero byte and is padded to whole words.
pub(super) fn string_words(text: &str) -> Vec<u32> {
    let mut bytes = text.as_bytes().to_vec();
    bytes.resize((bytes.len() / 4 + 1) * 4, 0);
    let words = bytes.as_chunks().0.iter();
    words.map(|word| u32::from_le_bytes(*word)).collect()
}
