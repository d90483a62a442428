//! The module's words. rspirv encodes each instruction as it comes, so that none is kept in its
//! larger form.

use super::Id;
use rspirv::binary::Assemble;
use rspirv::dr::{Instruction, ModuleHeader, Operand};
use rspirv::grammar;
use rspirv::spirv::Op;
use rustc_hash::FxHashMap;

/// The parts of a module, in the order of "Logical Layout of a Module" in the SPIR-V specification.
#[derive(Clone, Copy)]
pub enum Section {
    Capabilities,
    Extensions,
    Imports,
    MemoryModel,
    EntryPoints,
    Modes,
    Strings,
    Names,
    Tools,
    Annotations,
    Declarations,
    Functions,
    /// What follows the variables of the function being written.
    Body,
}

pub struct Sections {
    words: [Vec<u32>; Section::Body as usize + 1],
    /// The instruction being encoded. Its list of operands serves them all.
    current: Instruction,
    /// rspirv searches its grammar from the start each time.
    classes: FxHashMap<Op, &'static grammar::Instruction<'static>>,
    /// The words of the longest instruction.
    pub longest: usize,
}

impl Sections {
    pub fn new() -> Sections {
        Sections {
            words: Default::default(),
            current: Instruction::new(Op::Nop, None, None, Vec::with_capacity(8)),
            classes: FxHashMap::with_capacity_and_hasher(56, Default::default()),
            longest: 0,
        }
    }

    /// Operands are given as the words that they are encoded as.
    pub fn add(&mut self, section: Section, op: Op, ty: Option<Id>, id: Option<Id>, words: &[u32]) {
        self.add_operands(section, op, ty, id, literals(words));
    }

    pub fn add_operands(
        &mut self,
        section: Section,
        op: Op,
        ty: Option<Id>,
        id: Option<Id>,
        operands: impl IntoIterator<Item = Operand>,
    ) {
        self.current.operands.clear();
        self.current.operands.extend(operands);
        self.encode(section, op, ty, id);
    }

    fn encode(&mut self, section: Section, op: Op, ty: Option<Id>, id: Option<Id>) {
        self.current.class = self
            .classes
            .entry(op)
            .or_insert_with(|| grammar::INSTRUCTION_TABLE.get(op));
        (self.current.result_type, self.current.result_id) = (ty, id);
        let words = &mut self.words[section as usize];
        let start = words.len();
        self.current.assemble_into(words);
        self.longest = self.longest.max(words.len() - start);
    }

    /// The words so far of the function being written.
    pub fn body(&mut self) -> &mut [u32] {
        &mut self.words[Section::Body as usize]
    }

    pub fn end_function(&mut self) {
        self.add(Section::Body, Op::FunctionEnd, None, None, &[]);
        let [.., functions, body] = &mut self.words;
        functions.append(body);
    }

    pub fn into_bytes(self, header: &ModuleHeader) -> Vec<u8> {
        let header = header.assemble();
        let parts = || [&header].into_iter().chain(&self.words);
        let mut bytes = Vec::with_capacity(parts().map(Vec::len).sum());
        parts().for_each(|words| bytes.extend(words.iter().map(|word| word.to_le_bytes())));
        bytes.into_flattened()
    }
}

pub fn literals(words: &[u32]) -> impl Iterator<Item = Operand> {
    words.iter().map(|word| Operand::LiteralBit32(*word))
}
