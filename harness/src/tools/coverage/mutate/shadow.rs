//! Rewrites a program so that whatever depends on an input is computed twice: from the true value,
//! and from a wrong one. The second copy of an id is its *shadow*. [`super::flow`] has an example.

use super::Mutant;
use super::flow::Flow;
use super::inputs::WrongInput;
use super::program::Program;
use super::roles::{free_operands, shift_mask};
use super::site::{Site, Subscript};
use crate::spirv::{Editor, Function, Id, Instruction, Module};
use rspirv::spirv::{Op, StorageClass};
use std::collections::HashMap;

struct Doubler<'a> {
    program: &'a Program,
    editor: Editor<'a>,
    site: &'a Site,
    flow: &'a Flow,
    wrong: WrongInput<'a>,
    /// The shadow of each doubled id. A function's is the variable that takes its second result.
    shadows: HashMap<Id, Id>,
    /// Whether the mutant reaches some value that the program loads.
    is_changed: bool,
}

pub(super) fn rewrite(
    program: &Program,
    site: &Site,
    flow: &Flow,
    mutant: &Mutant,
) -> Result<Module, String> {
    let mut editor = Editor::new(&program.index);
    let wrong = WrongInput::new(program, &mut editor, site, mutant)?;
    let mut doubler = Doubler {
        program,
        editor,
        site,
        flow,
        wrong,
        shadows: HashMap::new(),
        is_changed: false,
    };
    for instruction in program.index.instructions() {
        doubler.name_shadow(instruction);
    }
    for function in program.index.functions() {
        doubler.double_parameters(function);
        doubler.shadow_constant_input(function);
        for instruction in function.body() {
            doubler.double_instruction(instruction, function);
        }
    }
    if !doubler.is_changed {
        return Err("the shader does not read that component".into());
    }
    doubler.editor.finish()
}

impl Doubler<'_> {
    /// Every shadow has its id before any code is written, since a phi or a call may come first.
    fn name_shadow(&mut self, instruction: &Instruction) {
        let Some(id) = instruction
            .result
            .filter(|id| self.flow.doubled.contains(id))
        else {
            return;
        };
        let private = StorageClass::Private;
        let shadow = match (instruction.op(), instruction.result_type) {
            (Some(Op::Function), Some(returned)) => self.editor.variable(private, returned, None),
            (Some(Op::Variable), pointer) if instruction.operands[0] == private as u32 => {
                let shadow =
                    self.editor
                        .define(Op::Variable, pointer, instruction.operands.clone());
                self.editor.list_in_interfaces(shadow, private);
                shadow
            }
            _ => self.editor.fresh_id(),
        };
        self.shadows.insert(id, shadow);
    }

    /// An id that is not doubled is the same in both copies.
    fn shadow(&self, id: Id) -> Id {
        self.shadows.get(&id).copied().unwrap_or(id)
    }

    fn is_doubled(&self, instruction: &Instruction) -> bool {
        instruction
            .result
            .is_some_and(|id| self.shadows.contains_key(&id))
    }

    /// A copy of `instruction` whose result and first `count` operands are the shadows.
    fn second_copy(&self, instruction: &Instruction, count: usize) -> Instruction {
        let mut copy = instruction.clone();
        copy.result = copy.result.map(|id| self.shadow(id));
        for position in self.program.index.id_positions(instruction) {
            if position < count {
                copy.operands[position] = self.shadow(copy.operands[position]);
            }
        }
        copy
    }

    /// The shadows of a function's parameters follow all of its own.
    fn double_parameters(&mut self, function: Function) {
        let Some(last) = function.parameters().last() else {
            return;
        };
        self.editor.move_after(last);
        let mut signature = Vec::from_iter(function.header().result_type);
        signature.extend(function.parameters().filter_map(|it| it.result_type));
        for parameter in function.parameters() {
            if self.is_doubled(parameter) {
                self.editor.insert(self.second_copy(parameter, 0));
                signature.extend(parameter.result_type);
            }
        }
        let function_type = self.editor.declare(Op::TypeFunction, None, signature);
        self.editor.edit(function.header()).operands[1] = function_type;
    }

    /// An input that is a constant has no load, so each function computes the wrong value as soon
    /// as it has declared its variables.
    fn shadow_constant_input(&mut self, function: Function) {
        if self.site.is_constant(self.program)
            && let Some(first) = function
                .body()
                .find(|it| !it.is(Op::Variable) && !it.is_line())
        {
            self.editor.move_before(first);
            let wrong = self.wrong_value(self.site.id, &[]);
            self.shadows.insert(self.site.id, wrong);
        }
    }

    fn wrong_value(&mut self, value: Id, subscripts: &[Subscript]) -> Id {
        let wrong =
            self.site
                .replace_scalars(&mut self.editor, value, subscripts, &|editor, scalar| {
                    self.wrong.of(editor, scalar)
                });
        self.is_changed |= wrong.is_some();
        wrong.unwrap_or(value)
    }

    fn double_instruction(&mut self, instruction: &Instruction, function: Function) {
        let (index, operands) = (&self.program.index, &instruction.operands);
        if let Some(&sink) = self.flow.sinks.get(&instruction.offset) {
            self.editor.edit(instruction).operands[sink] = self.shadow(operands[sink]);
        }
        self.editor.move_after(instruction);
        if let Some(subscripts) = self.site.access(self.program, instruction)
            && let Some(loaded) = instruction.result
        {
            let wrong = self.wrong_value(loaded, &subscripts);
            return self.define_shadow(instruction, Op::CopyObject, wrong);
        }
        if let Some(mask) = shift_mask(index, instruction)
            && self.shadows.contains_key(&operands[1])
        {
            return self.double_shift(instruction, mask);
        }
        match instruction.op() {
            Some(Op::Store | Op::CopyMemory) if self.shadows.contains_key(&operands[0]) => {
                self.editor.insert(self.second_copy(instruction, 2));
            }
            Some(Op::ReturnValue) => {
                if let Some(&second_result) = self.shadows.get(&function.id) {
                    self.editor.move_before(instruction);
                    self.editor
                        .emit_store(second_result, self.shadow(operands[0]));
                }
            }
            Some(Op::FunctionCall) => self.double_call(instruction),
            _ if self.is_doubled(instruction) => {
                // What computes no value is a variable, a load or an access chain. Only its
                // pointer is doubled, and its indices stay true.
                let count = free_operands(index, instruction).unwrap_or(1);
                self.editor.insert(self.second_copy(instruction, count));
            }
            _ => {}
        }
    }

    /// Defines the shadow of an instruction's result as `op operand`.
    fn define_shadow(&mut self, instruction: &Instruction, op: Op, operand: Id) {
        let shadow = instruction.result.map(|id| self.shadow(id));
        self.editor.insert(Instruction::new(
            op,
            instruction.result_type,
            shadow,
            [operand],
        ));
    }

    /// A call runs once, and passes and returns both copies.
    fn double_call(&mut self, call: &Instruction) {
        for (argument, parameter) in self.program.arguments(call) {
            if self.shadows.contains_key(&parameter) {
                let shadow = self.shadow(argument);
                self.editor.edit(call).operands.push(shadow);
            }
        }
        if let Some(&second_result) = self.shadows.get(&call.operands[0]) {
            self.define_shadow(call, Op::Load, second_result);
        }
    }

    /// The wrong amount is masked, so that the second shift is defined too.
    fn double_shift(&mut self, shift: &Instruction, mask: u32) {
        let index = &self.program.index;
        let amount_type = index
            .type_of(shift.operands[1])
            .expect("the amount is an integer");
        self.editor.move_before(shift);
        let mut mask = self.editor.constant(index.scalar_type(amount_type), mask);
        let width = index.part_types(amount_type).len();
        if width > 0 {
            mask = self
                .editor
                .emit(Op::CompositeConstruct, amount_type, vec![mask; width]);
        }
        let mut copy = self.second_copy(shift, 2);
        copy.operands[1] = self
            .editor
            .emit(Op::BitwiseAnd, amount_type, [copy.operands[1], mask]);
        self.editor.move_after(shift);
        self.editor.insert(copy);
    }
}
