//! Splits a module into instructions without a grammar, so that one newer than rspirv's can still be read.

use rspirv::spirv::{MAGIC_NUMBER, Op};

const HEADER_WORDS: usize = 5;

#[derive(Clone, Copy)]
pub(crate) struct RawInstruction<'a> {
    pub op: Op,
    /// All that follows the opcode: the result's type and id too.
    pub operands: &'a [u32],
    /// In words, from the start of the module.
    pub offset: usize,
}

/// The minor version, and the instructions whose opcodes are known.
pub(crate) fn split(words: &[u32]) -> Result<(u32, Vec<RawInstruction<'_>>), String> {
    let Some((&[MAGIC_NUMBER, version, ..], mut rest)) = words.split_first_chunk::<HEADER_WORDS>()
    else {
        return Err("the module does not start with a SPIR-V header".into());
    };
    let mut instructions = Vec::with_capacity(rest.len() / 3);
    while let Some(&first) = rest.first() {
        let offset = words.len() - rest.len();
        let Some(([_, operands @ ..], after)) = rest.split_at_checked((first >> 16) as usize)
        else {
            return Err(format!(
                "the module is truncated or corrupt at word {offset}"
            ));
        };
        instructions.extend(Op::from_u32(first & 0xFFFF).map(|op| RawInstruction {
            op,
            operands,
            offset,
        }));
        rest = after;
    }
    Ok(((version >> 8) & 0xFF, instructions))
}

/// A literal string, and the words after it.
pub(crate) fn string(words: &[u32]) -> (String, &[u32]) {
    let bytes: Vec<u8> = words
        .iter()
        .flat_map(|word| word.to_le_bytes())
        .take_while(|&byte| byte != 0)
        .collect();
    (
        String::from_utf8_lossy(&bytes).into_owned(),
        words.get(bytes.len() / 4 + 1..).unwrap_or_default(),
    )
}

/// Whether `op` is numbered from `first` to `last`.
pub(crate) fn within(op: Op, first: Op, last: Op) -> bool {
    (first as u32..=last as u32).contains(&(op as u32))
}
