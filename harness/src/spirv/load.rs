//! rspirv's loader, mended: on its own it refuses `OpExecutionModeId`, which glslang emits for SPIR-V 1.6, and
//! non-semantic instructions outside a block.

use rspirv::binary::{Consumer, ParseAction};
use rspirv::dr::{Instruction, Loader, Module, ModuleHeader};
use rspirv::spirv::Op;

/// Use this in place of `rspirv::dr::load_words`.
pub(crate) fn load(words: &[u32]) -> Result<Module, String> {
    let mut mended = Mended::default();
    let parse = std::panic::AssertUnwindSafe(|| rspirv::binary::parse_words(words, &mut mended));
    match std::panic::catch_unwind(parse) {
        Ok(Ok(())) => {}
        Ok(Err(error)) => return Err(error.to_string()),
        Err(_) => return Err("an instruction is malformed".into()),
    }
    let mut module = mended.loader.module();
    module.execution_modes.extend(mended.modes);
    module.types_global_values.extend(mended.globals);
    Ok(module)
}

#[derive(Default)]
struct Mended {
    loader: Loader,
    in_function: bool,
    modes: Vec<Instruction>,
    globals: Vec<Instruction>,
}

impl Consumer for Mended {
    fn initialize(&mut self) -> ParseAction {
        self.loader.initialize()
    }

    fn finalize(&mut self) -> ParseAction {
        self.loader.finalize()
    }

    fn consume_header(&mut self, header: ModuleHeader) -> ParseAction {
        self.loader.consume_header(header)
    }

    fn consume_instruction(&mut self, instruction: Instruction) -> ParseAction {
        match instruction.class.opcode {
            Op::ExecutionModeId => self.modes.push(instruction),
            Op::ExtInst | Op::ExtInstWithForwardRefsKHR if !self.in_function => self.globals.push(instruction),
            opcode => {
                self.in_function = opcode == Op::Function || self.in_function && opcode != Op::FunctionEnd;
                return self.loader.consume_instruction(instruction);
            }
        }
        ParseAction::Continue
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_execution_mode_by_id_is_loaded() {
        let header = [rspirv::spirv::MAGIC_NUMBER, 0x1_0600, 0, 5, 0];
        let local_size_id = [6 << 16 | Op::ExecutionModeId as u32, 1, 38, 2, 3, 4];
        assert_eq!(load(&[&header[..], &local_size_id].concat()).unwrap().execution_modes.len(), 1);
    }
}
