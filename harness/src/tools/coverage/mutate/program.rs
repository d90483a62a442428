//! One shader of a plan: a module cut down to one entry point, so that changing a function affects no other stage.

use crate::model::plan::Plan;
use crate::spirv::words::within;
use hlslc::builtins::Stage;
use rspirv::dr::{Function, Instruction, Module, Operand};
use rspirv::spirv::{Decoration, ExecutionMode, Op, StorageClass, Word};
use std::collections::{HashMap, HashSet};

pub(super) struct Program {
    pub pass: usize,
    pub shader: usize,
    pub stage: Stage,
    pub module: Module,
    definitions: HashMap<Word, Instruction>,
    /// Each pointer's variable or parameter, and the indices from there.
    paths: HashMap<Word, (Word, Vec<Word>)>,
}

/// The id that is an instruction's operand at `index`. The module is valid, so the grammar says that there is one.
pub(super) fn id_at(instruction: &Instruction, index: usize) -> Word {
    instruction
        .operands
        .get(index)
        .and_then(Operand::id_ref_any)
        .unwrap_or(0)
}

pub(super) fn instructions(function: &Function) -> impl Iterator<Item = &Instruction> {
    function.blocks.iter().flat_map(|block| &block.instructions)
}

impl Program {
    pub fn all_of(plan: &Plan) -> Result<Vec<Program>, String> {
        let modules: Vec<_> = plan
            .modules
            .iter()
            .map(|module| crate::spirv::load(&module.words))
            .collect::<Result<_, _>>()?;
        let mut programs = Vec::new();
        for (pass, shaders) in plan.passes.iter().map(|pass| &pass.shaders).enumerate() {
            for (index, shader) in shaders.iter().enumerate() {
                let module =
                    only_entry_point(modules[shader.module].clone(), shader.stage, &shader.entry);
                programs.push(Program::new(pass, index, shader.stage, module));
            }
        }
        Ok(programs)
    }

    fn new(pass: usize, shader: usize, stage: Stage, module: Module) -> Program {
        let definitions = module
            .all_inst_iter()
            .filter_map(|it| Some((it.result_id?, it.clone())))
            .collect();
        let mut program = Program {
            pass,
            shader,
            stage,
            module,
            definitions,
            paths: HashMap::new(),
        };
        let mut paths = HashMap::<Word, (Word, Vec<Word>)>::new();
        for instruction in program.module.all_inst_iter() {
            let Some(id) = instruction
                .result_id
                .filter(|&id| program.pointer_type(id).is_some())
            else {
                continue;
            };
            let path = match instruction.class.opcode {
                Op::Variable | Op::FunctionParameter => Some((id, Vec::new())),
                Op::AccessChain | Op::InBoundsAccessChain | Op::CopyObject => {
                    let more = instruction.operands[1..]
                        .iter()
                        .filter_map(Operand::id_ref_any);
                    let base = paths.get(&id_at(instruction, 0));
                    base.map(|(root, indices)| {
                        (*root, indices.iter().copied().chain(more).collect())
                    })
                }
                _ => None,
            };
            paths.extend(path.map(|path| (id, path)));
        }
        program.paths = paths;
        program
    }

    pub fn body(&self) -> impl Iterator<Item = &Instruction> {
        self.module.functions.iter().flat_map(instructions)
    }

    pub fn function(&self, id: Word) -> Option<&Function> {
        self.module
            .functions
            .iter()
            .find(|function| function.def_id() == Some(id))
    }

    pub fn definition(&self, id: Word) -> Option<&Instruction> {
        self.definitions.get(&id)
    }

    pub fn type_of(&self, id: Word) -> Word {
        self.definition(id)
            .and_then(|instruction| instruction.result_type)
            .unwrap_or(0)
    }

    pub fn path(&self, pointer: Word) -> Option<&(Word, Vec<Word>)> {
        self.paths.get(&pointer)
    }

    /// The storage class of a pointer, and the type that it points to.
    pub fn pointer_type(&self, id: Word) -> Option<(StorageClass, Word)> {
        let definition = self
            .definition(self.type_of(id))
            .filter(|it| it.class.opcode == Op::TypePointer)?;
        Some((
            definition.operands[0].unwrap_storage_class(),
            id_at(definition, 1),
        ))
    }

    pub fn constant(&self, id: Word) -> Option<u32> {
        let definition = self.definition(id)?;
        match (definition.class.opcode, &definition.operands[..]) {
            (Op::Constant, &[Operand::LiteralBit32(value)]) => Some(value),
            (Op::ConstantNull, _) => Some(0),
            _ => None,
        }
    }

    /// The types of a composite's parts, or none for a scalar.
    pub fn parts(&self, composite: Word) -> Vec<Word> {
        let Some(definition) = self.definition(composite) else {
            return Vec::new();
        };
        let count = match (definition.class.opcode, &definition.operands[..]) {
            (Op::TypeStruct, members) => {
                return members.iter().filter_map(Operand::id_ref_any).collect();
            }
            (Op::TypeVector | Op::TypeMatrix, &[_, Operand::LiteralBit32(count)]) => count,
            (Op::TypeArray, &[_, Operand::IdRef(length)]) => self.constant(length).unwrap_or(0),
            _ => 0,
        };
        vec![id_at(definition, 0); count as usize]
    }

    /// The type of the scalars of a vector, a matrix or an array.
    pub fn scalar_of(&self, value_type: Word) -> Word {
        std::iter::successors(Some(value_type), |&whole| {
            self.parts(whole).first().copied()
        })
        .last()
        .unwrap_or(value_type)
    }

    pub fn opcode(&self, id: Word) -> Op {
        self.definition(id)
            .map_or(Op::Nop, |instruction| instruction.class.opcode)
    }

    pub fn writes_resources(&self) -> bool {
        self.body()
            .any(|instruction| match instruction.class.opcode {
                Op::Store => self
                    .pointer_type(id_at(instruction, 0))
                    .is_some_and(|(class, _)| {
                        matches!(
                            class,
                            StorageClass::Uniform
                                | StorageClass::StorageBuffer
                                | StorageClass::PhysicalStorageBuffer
                        )
                    }),
                op => op == Op::ImageWrite || within(op, Op::AtomicStore, Op::AtomicXor),
            })
    }

    /// The number that a decoration gives `id`.
    pub fn decoration(&self, id: Word, decoration: Decoration) -> Option<u32> {
        self.module
            .annotations
            .iter()
            .find_map(|annotation| match annotation.operands[..] {
                [
                    Operand::IdRef(target),
                    Operand::Decoration(found),
                    Operand::LiteralBit32(value),
                ] if (target, found) == (id, decoration) => Some(value),
                _ => None,
            })
    }

    /// The operands of an execution mode, if the entry point has it.
    pub fn mode(&self, mode: ExecutionMode) -> Option<&[Operand]> {
        let found = self
            .module
            .execution_modes
            .iter()
            .find(|it| it.operands.get(1) == Some(&Operand::ExecutionMode(mode)));
        found.map(|instruction| &instruction.operands[2..])
    }
}

fn only_entry_point(mut module: Module, stage: Stage, name: &str) -> Module {
    let (model, name) = (
        Operand::ExecutionModel(stage.execution_model()),
        Operand::LiteralString(name.into()),
    );
    module
        .entry_points
        .retain(|entry| entry.operands[0] == model && entry.operands[2] == name);
    let mut reached: Vec<Word> = module
        .entry_points
        .iter()
        .map(|entry| id_at(entry, 1))
        .collect();
    module
        .execution_modes
        .retain(|mode| reached.contains(&id_at(mode, 0)));
    let mut unreached: HashMap<_, _> = module
        .functions
        .iter()
        .map(|function| (function.def_id(), function))
        .collect();
    while let Some(id) = reached.pop() {
        let body = unreached
            .remove(&Some(id))
            .into_iter()
            .flat_map(instructions);
        reached.extend(
            body.filter(|it| it.class.opcode == Op::FunctionCall)
                .map(|call| id_at(call, 0)),
        );
    }
    let removed: HashSet<Word> = unreached
        .values()
        .flat_map(|function| function.all_inst_iter())
        .filter_map(|it| it.result_id)
        .collect();
    module
        .functions
        .retain(|function| function.def_id().is_some_and(|id| !removed.contains(&id)));
    for section in [&mut module.debug_names, &mut module.annotations] {
        section.retain(|instruction| !removed.contains(&id_at(instruction, 0)));
    }
    module
}
