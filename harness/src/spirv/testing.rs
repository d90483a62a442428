//! Modules for the tests of the SPIR-V layer.

use rspirv::spirv::Op;

/// An opcode that no version of SPIR-V has.
pub(crate) const UNKNOWN_OPCODE: u16 = 0xFFF0;

/// The ids count from 1, in the order in which the text mentions them. `!n` is the raw word `n`.
pub(crate) fn assemble(text: &str) -> Vec<u32> {
    let assembled = shaderc::Compiler::new().unwrap().assemble(text, None);
    let assembled = assembled.unwrap_or_else(|error| panic!("{error}"));
    assembled.as_binary().to_vec()
}

/// Gives every `op` of the module an opcode that no grammar knows, and keeps its other words.
pub(crate) fn make_unknown(mut words: Vec<u32>, op: Op) -> Vec<u32> {
    let (_, instructions) = super::instruction::split(&words).unwrap();
    assert!(
        instructions.iter().any(|it| it.is(op)),
        "there is no {op:?}"
    );
    for instruction in instructions.iter().filter(|it| it.is(op)) {
        let first = &mut words[instruction.offset];
        *first = *first & 0xFFFF_0000 | u32::from(UNKNOWN_OPCODE);
    }
    assert!(super::load(&words).is_err(), "rspirv knows the opcode");
    words
}

/// The id that `OpName` calls `name`.
pub(crate) fn id_named(index: &super::Index, name: &str) -> super::Id {
    let mut ids = index.instructions().iter().filter_map(|it| it.result);
    ids.find(|&id| index.name(id) == Some(name)).unwrap()
}

/// Copies of a module, each with one word changed to a small number or by one bit.
pub(crate) fn damaged_copies(words: &[u32]) -> impl Iterator<Item = Vec<u32>> {
    (0..words.len()).flat_map(move |position| {
        let flipped = (16..20).map(move |bit| words[position] ^ (1 << bit));
        (0..20).chain(flipped).map(move |word| {
            let mut copy = words.to_vec();
            copy[position] = word;
            copy
        })
    })
}
