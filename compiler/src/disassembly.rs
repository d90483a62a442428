//! The program's text form of a module.

use rspirv::binary::{Consumer, Disassemble, ParseAction, ParseState};
use rspirv::dr::{Instruction, Loader, ModuleHeader};
use rspirv::spirv::Op;

/// rspirv's loader refuses an `OpExtInst` outside a function, where debug information has them.
#[derive(Default)]
struct DebugLoader {
    loader: Loader,
    has_met_a_function: bool,
    global_extended: Vec<Instruction>,
}

impl Consumer for DebugLoader {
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
        self.has_met_a_function |= instruction.class.opcode == Op::Function;
        if instruction.class.opcode == Op::ExtInst && !self.has_met_a_function {
            self.global_extended.push(instruction);
            return ParseAction::Continue;
        }
        self.loader.consume_instruction(instruction)
    }
}

pub fn disassemble(bytes: &[u8]) -> Result<String, ParseState> {
    let mut loader = DebugLoader::default();
    rspirv::binary::parse_bytes(bytes, &mut loader)?;
    let mut module = loader.loader.module();
    module.types_global_values.extend(loader.global_extended);
    Ok(module.disassemble() + "\n")
}
