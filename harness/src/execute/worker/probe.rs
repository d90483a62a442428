//! A plan that every working device runs: one invocation stores one word.

use crate::model::plan::{
    Binding, Buffer, Descriptor, Execution, Module, Pass, Plan, Shader, Work,
};
use hlslc::builtins::Stage;
use rspirv::binary::Assemble;
use rspirv::dr::{Builder, Error, Operand};
use rspirv::spirv::{self, Decoration, StorageClass};

const STORED: u32 = 0x600D_600D;

pub(super) fn plan() -> Plan {
    let mut plan = Plan {
        modules: vec![Module {
            words: module().expect("the probe is well formed"),
        }],
        buffers: vec![Buffer {
            name: "probe".into(),
            data: vec![0; 4],
            read_back: true,
            addresses: Vec::new(),
        }],
        ..Plan::default()
    };
    let work = Work::Dispatch {
        base: [0; 3],
        groups: [1; 3],
    };
    let descriptors = vec![Descriptor::StorageBuffer(0.into())];
    plan.push_pass(Pass {
        bindings: vec![Binding {
            set: 0,
            binding: 0,
            descriptors,
        }],
        ..Pass::new(vec![Shader::new(0, Stage::Compute, "main")], work)
    });
    plan
}

pub(super) fn judge(execution: Execution) -> Result<(), String> {
    match execution {
        Execution::Finished(readback) if readback.buffers == [STORED.to_le_bytes()] => Ok(()),
        Execution::Finished(_) => Err("it read back a wrong value".into()),
        other => Err(format!("{other:?}")),
    }
}

/// The probe's shader, built here so that it depends on no compiler.
fn module() -> Result<Vec<u32>, Error> {
    let mut b = Builder::new();
    b.set_version(1, 3);
    b.capability(spirv::Capability::Shader);
    b.memory_model(spirv::AddressingModel::Logical, spirv::MemoryModel::GLSL450);
    let (void, uint) = (b.type_void(), b.type_int(32, 0));
    let block = b.type_struct([uint]);
    b.decorate(block, Decoration::Block, []);
    b.member_decorate(block, 0, Decoration::Offset, [Operand::LiteralBit32(0)]);
    let block_pointer = b.type_pointer(None, StorageClass::StorageBuffer, block);
    let uint_pointer = b.type_pointer(None, StorageClass::StorageBuffer, uint);
    let buffer = b.variable(block_pointer, None, StorageClass::StorageBuffer, None);
    b.decorate(
        buffer,
        Decoration::DescriptorSet,
        [Operand::LiteralBit32(0)],
    );
    b.decorate(buffer, Decoration::Binding, [Operand::LiteralBit32(0)]);
    let (zero, stored) = (b.constant_bit32(uint, 0), b.constant_bit32(uint, STORED));
    let signature = b.type_function(void, []);
    let main = b.begin_function(void, None, spirv::FunctionControl::NONE, signature)?;
    b.begin_block(None)?;
    let word = b.access_chain(uint_pointer, None, buffer, [zero])?;
    b.store(word, stored, None, [])?;
    b.ret()?;
    b.end_function()?;
    b.entry_point(spirv::ExecutionModel::GLCompute, main, "main", []);
    b.execution_mode(main, spirv::ExecutionMode::LocalSize, [1, 1, 1]);
    Ok(b.module().assemble())
}
