//! A SPIR-V module as plain words, and its forms as bytes and as text.

use super::{disassemble, load};
use crate::support::files;
use rspirv::spirv::MAGIC_NUMBER;
use rspirv::spirv::{Decoration, Op};
use serde::{Deserialize, Serialize};
use std::io::Read;
use std::path::Path;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Module {
    pub words: Vec<u32>,
}

impl Module {
    pub(crate) const MAX_FILE_BYTES: u64 = 256 << 20;

    pub(crate) fn from_bytes(bytes: &[u8]) -> Result<Module, String> {
        let (words, rest) = bytes.as_chunks();
        let words: Vec<u32> = words.iter().map(|word| u32::from_le_bytes(*word)).collect();
        if !rest.is_empty() || words.len() < 5 || words[0] != MAGIC_NUMBER {
            return Err(format!(
                "these {} bytes are not a SPIR-V module",
                bytes.len()
            ));
        }
        Ok(Module { words })
    }

    /// Whether the file starts with SPIR-V's magic number.
    pub(crate) fn is_in_file(path: &Path) -> bool {
        let mut start = [0; 4];
        let read = std::fs::File::open(path).and_then(|mut file| file.read_exact(&mut start));
        read.is_ok() && start == MAGIC_NUMBER.to_le_bytes()
    }

    /// The number that Khronos has given the tool that made the module. A tool without one has 0.
    pub(crate) fn generator(&self) -> u16 {
        (self.words[2] >> 16) as u16
    }

    /// The error names the file.
    pub(crate) fn read(path: &Path) -> Result<Module, String> {
        let bytes = files::read(path, Module::MAX_FILE_BYTES).map_err(|error| error.to_string());
        let module = bytes.and_then(|bytes| Module::from_bytes(&bytes));
        module.map_err(|why| format!("{}: {why}", path.display()))
    }

    /// The 3 of SPIR-V 1.3.
    pub(crate) fn minor_version(&self) -> u8 {
        self.words[1].to_le_bytes()[1]
    }

    /// Makes the header claim SPIR-V 1.`minor`.
    pub(crate) fn set_minor_version(&mut self, minor: u8) {
        self.words[1] = u32::from_le_bytes([0, minor, 1, 0]);
    }

    /// The numbers of the builtins that it declares.
    pub(crate) fn builtins(&self) -> Vec<u32> {
        let (_, instructions) = super::instruction::split(&self.words).ok().unzip();
        let builtin = |it: &super::Instruction| match (it.op()?, &it.operands[..]) {
            (Op::Decorate, &[_, decoration, number])
            | (Op::MemberDecorate, &[_, _, decoration, number]) => {
                (decoration == Decoration::BuiltIn as u32).then_some(number)
            }
            _ => None,
        };
        instructions.iter().flatten().filter_map(builtin).collect()
    }

    pub(crate) fn bytes(&self) -> Vec<u8> {
        self.words
            .iter()
            .flat_map(|word| word.to_le_bytes())
            .collect()
    }

    pub(crate) fn hash(&self) -> String {
        files::hash([self.bytes()])
    }

    /// The module as assembly text, or a comment that says why there is none.
    pub(crate) fn disassembly(&self) -> String {
        match std::panic::catch_unwind(|| {
            load(&self.words).map(|module| disassemble::text(&module))
        }) {
            Ok(Ok(text)) => text,
            Ok(Err(error)) => format!("; cannot be disassembled: {error}"),
            Err(_) => "; cannot be disassembled".to_owned(),
        }
    }
}
