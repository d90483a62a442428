//! Loads a module into rspirv's own form, which is used only to show it as text.
//!
//! rspirv's loader is mended here. On its own it refuses `OpExecutionModeId`, which glslang emits
//! for SPIR-V 1.6, and non-semantic instructions outside a block. It also panics on some damaged
//! modules.

use super::instruction::{malformed, split};
use rspirv::binary::{Consumer, ParseAction};
use rspirv::dr::{self, Loader};
use rspirv::spirv::Op;

/// Use this in place of `rspirv::dr::load_words`. Unlike an index, it refuses a module that has an
/// instruction which rspirv does not know.
pub(crate) fn load(words: &[u32]) -> Result<dr::Module, String> {
    let (_, instructions) = split(words)?;
    if let Some(instruction) = instructions.iter().find(|it| would_panic(it)) {
        return Err(malformed(instruction.offset));
    }
    let mut mended = Mended::default();
    rspirv::binary::parse_words(words, &mut mended).map_err(|error| error.to_string())?;
    let mut module = mended.loader.module();
    module.execution_modes.extend(mended.modes);
    module.types_global_values.extend(mended.globals);
    Ok(module)
}

/// Whether this is an `OpSpecConstantOp` of an opcode whose operands rspirv can read only in an
/// instruction of their own.
fn would_panic(instruction: &super::Instruction) -> bool {
    instruction.is(Op::SpecConstantOp)
        && matches!(
            Op::from_u32(instruction.operands[0]),
            Some(Op::Constant | Op::SpecConstant | Op::SpecConstantOp | Op::Switch)
        )
}

#[derive(Default)]
struct Mended {
    loader: Loader,
    in_function: bool,
    modes: Vec<dr::Instruction>,
    globals: Vec<dr::Instruction>,
}

impl Consumer for Mended {
    fn initialize(&mut self) -> ParseAction {
        self.loader.initialize()
    }

    fn finalize(&mut self) -> ParseAction {
        self.loader.finalize()
    }

    fn consume_header(&mut self, header: dr::ModuleHeader) -> ParseAction {
        self.loader.consume_header(header)
    }

    fn consume_instruction(&mut self, instruction: dr::Instruction) -> ParseAction {
        match instruction.class.opcode {
            Op::ExecutionModeId => self.modes.push(instruction),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR if !self.in_function => {
                self.globals.push(instruction)
            }
            opcode => {
                self.in_function =
                    opcode == Op::Function || self.in_function && opcode != Op::FunctionEnd;
                return self.loader.consume_instruction(instruction);
            }
        }
        ParseAction::Continue
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const HEADER: [u32; 5] = [rspirv::spirv::MAGIC_NUMBER, 0x1_0600, 0, 5, 0];

    #[test]
    fn what_would_make_rspirv_panic_is_an_error() {
        let error = |instruction: &[u32]| load(&[&HEADER, instruction].concat()).unwrap_err();
        assert_eq!(
            error(&[9 << 16 | Op::Extension as u32, 0x41]),
            "the module is truncated or corrupt at word 5"
        );
        for inner in 0..8000 {
            assert_ne!(
                error(
                    &[
                        &[60 << 16 | Op::SpecConstantOp as u32, 1, 2, inner],
                        &[1; 56][..]
                    ]
                    .concat()
                ),
                ""
            );
        }
    }

    #[test]
    fn an_execution_mode_by_id_is_loaded() {
        let local_size_id = [6 << 16 | Op::ExecutionModeId as u32, 1, 38, 2, 3, 4];
        assert_eq!(
            load(&[&HEADER[..], &local_size_id].concat())
                .unwrap()
                .execution_modes
                .len(),
            1
        );
    }
}
