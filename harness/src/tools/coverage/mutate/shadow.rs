//! Rewrites a program so that whatever depends on an input is computed twice: from its true value, and from a wrong one.

use super::Mutant;
use super::emit::{Emitter, ids};
use super::flow::{Flow, Place};
use super::inputs::WrongInput;
use super::program::{Program, id_at};
use super::roles::{free_operands, shift_mask};
use super::site::{Index, Site};
use rspirv::dr::{Function, Instruction, Module, Operand};
use rspirv::spirv::{Op, StorageClass, Word};
use std::collections::HashMap;

struct Rewriter<'a> {
    emitter: Emitter<'a>,
    site: &'a Site,
    flow: &'a Flow,
    wrong: WrongInput<'a>,
    /// The second copy of each doubled id. A function's is the variable in which it returns its second result.
    shadows: HashMap<Word, Word>,
    /// The mutant reaches some value that the program loads.
    is_changed: bool,
}

pub(super) fn rewrite(
    program: &Program,
    site: &Site,
    flow: &Flow,
    mutant: &Mutant,
) -> Result<Module, String> {
    let mut emitter = Emitter::new(program);
    let wrong = WrongInput::new(&mut emitter, site, mutant)?;
    let mut rewriter = Rewriter {
        emitter,
        site,
        flow,
        wrong,
        shadows: HashMap::new(),
        is_changed: false,
    };
    program
        .module
        .all_inst_iter()
        .for_each(|instruction| rewriter.declare(instruction));
    rewriter.emitter.module.functions = program
        .module
        .functions
        .iter()
        .map(|function| rewriter.function(function))
        .collect();
    match rewriter.is_changed {
        true => Ok(rewriter.emitter.module),
        false => Err("the shader does not read that component".into()),
    }
}

impl Rewriter<'_> {
    fn declare(&mut self, instruction: &Instruction) {
        let Some(id) = instruction
            .result_id
            .filter(|id| self.flow.doubled.contains(id))
        else {
            return;
        };
        let private = StorageClass::Private;
        let shadow = match instruction.class.opcode {
            Op::Function => self
                .emitter
                .variable(private, self.emitter.program.type_of(id)),
            Op::Variable if instruction.operands[0] == Operand::StorageClass(private) => {
                let shadow = self.emitter.new_global(
                    Op::Variable,
                    instruction.result_type,
                    instruction.operands.clone(),
                );
                self.emitter.list_in_interface(shadow, private);
                shadow
            }
            _ => self.emitter.fresh_id(),
        };
        self.shadows.insert(id, shadow);
    }

    /// What is not doubled is the same in both copies.
    fn shadow(&self, id: Word) -> Word {
        self.shadows.get(&id).copied().unwrap_or(id)
    }

    /// A copy of `instruction` whose result and first operands are the second copies.
    fn double(&self, instruction: &Instruction, operands: usize) -> Instruction {
        let mut double = instruction.clone();
        double.result_id = double.result_id.map(|id| self.shadow(id));
        for id in double
            .operands
            .iter_mut()
            .take(operands)
            .filter_map(Operand::id_ref_any_mut)
        {
            *id = self.shadow(*id);
        }
        double
    }

    fn double_shift(&mut self, shift: &Instruction) -> Instruction {
        let (program, mut double) = (self.emitter.program, self.double(shift, 2));
        let amount_type = program.type_of(id_at(shift, 1));
        let mask = self.emitter.constant(
            program.scalar_of(amount_type),
            shift_mask(program, shift).unwrap_or(0),
        );
        let mask = match program.parts(amount_type).len() {
            0 => mask,
            width => self
                .emitter
                .op(Op::CompositeConstruct, amount_type, vec![mask; width]),
        };
        double.operands[1] = Operand::IdRef(self.emitter.op(
            Op::BitwiseAnd,
            amount_type,
            [id_at(&double, 1), mask],
        ));
        double
    }

    fn is_doubled(&self, instruction: &Instruction) -> bool {
        instruction
            .result_id
            .is_some_and(|id| self.shadows.contains_key(&id))
    }

    fn function(&mut self, original: &Function) -> Function {
        let (program, mut function) = (self.emitter.program, original.clone());
        let doubled = original
            .parameters
            .iter()
            .filter(|parameter| self.is_doubled(parameter));
        function
            .parameters
            .extend(doubled.map(|parameter| self.double(parameter, 0)));
        let definition = function
            .def
            .as_mut()
            .expect("a loaded function has a definition");
        let types = function
            .parameters
            .iter()
            .filter_map(|parameter| parameter.result_type);
        let signature = ids(definition.result_type.into_iter().chain(types));
        definition.operands[1] =
            Operand::IdRef(self.emitter.global(Op::TypeFunction, None, signature));
        let mut needs_constant = self.site.is_constant(program);
        for block in &mut function.blocks {
            for (position, instruction) in std::mem::take(&mut block.instructions)
                .into_iter()
                .enumerate()
            {
                // A function's variables come first.
                if needs_constant
                    && !matches!(
                        instruction.class.opcode,
                        Op::Variable | Op::Line | Op::NoLine
                    )
                {
                    let wrong = self.wrong_value(self.site.id, &[]);
                    self.shadows.insert(self.site.id, wrong);
                    needs_constant = false;
                }
                self.instruction(
                    instruction,
                    (block.label_id().unwrap_or(0), position),
                    original.def_id().unwrap_or(0),
                );
            }
            block.instructions = std::mem::take(&mut self.emitter.block);
        }
        function
    }

    fn wrong_value(&mut self, value: Word, indices: &[Index]) -> Word {
        let value_type = self.emitter.program.type_of(value);
        let wrong = self.site.map(
            &mut self.emitter,
            value,
            value_type,
            indices,
            &|emitter, scalar| self.wrong.of(emitter, scalar),
        );
        self.is_changed |= wrong.is_some();
        wrong.unwrap_or(value)
    }

    fn instruction(&mut self, mut instruction: Instruction, place: Place, function: Word) {
        let (program, first) = (self.emitter.program, id_at(&instruction, 0));
        if let Some(&operand) = self.flow.sinks.get(&place) {
            instruction.operands[operand] =
                Operand::IdRef(self.shadow(id_at(&instruction, operand)));
        }
        let (result_type, shadow) = (
            instruction.result_type,
            instruction.result_id.map(|id| self.shadow(id)),
        );
        if let (Some(indices), Some(loaded)) = (
            self.site.access(program, &instruction),
            instruction.result_id,
        ) {
            self.emitter.block.push(instruction);
            let wrong = self.wrong_value(loaded, &indices);
            return self.emitter.block.push(Instruction::new(
                Op::CopyObject,
                result_type,
                shadow,
                ids([wrong]),
            ));
        }
        let second = match instruction.class.opcode {
            Op::Store | Op::CopyMemory => self
                .shadows
                .contains_key(&first)
                .then(|| self.double(&instruction, 2)),
            Op::ReturnValue => {
                let stored = self
                    .shadows
                    .get(&function)
                    .map(|&result| ids([result, self.shadow(first)]));
                self.emitter.block.extend(
                    stored.map(|operands| Instruction::new(Op::Store, None, None, operands)),
                );
                None
            }
            Op::FunctionCall => {
                let parameters = program
                    .function(first)
                    .into_iter()
                    .flat_map(|callee| &callee.parameters);
                let doubled = (1..)
                    .zip(parameters)
                    .filter(|(_, parameter)| self.is_doubled(parameter));
                let arguments =
                    ids(doubled.map(|(operand, _)| self.shadow(id_at(&instruction, operand))));
                instruction.operands.extend(arguments);
                self.shadows
                    .get(&first)
                    .map(|&result| Instruction::new(Op::Load, result_type, shadow, ids([result])))
            }
            _ if self.shadows.contains_key(&id_at(&instruction, 1))
                && shift_mask(program, &instruction).is_some() =>
            {
                Some(self.double_shift(&instruction))
            }
            // What computes no value is a variable, a load or an access chain, whose indices stay true.
            _ => self.is_doubled(&instruction).then(|| {
                self.double(
                    &instruction,
                    free_operands(program, &instruction).unwrap_or(1),
                )
            }),
        };
        self.emitter.block.push(instruction);
        self.emitter.block.extend(second);
    }
}
