//! Each entry point's builtins against the table: stage, direction, type, Flat, Volatile and
//! execution mode.

use super::pointers::InterfacePointer;
use super::shapes::{has_shape, shape_name};
use super::{Finding, show_direction, show_id};
use crate::spirv::{Annotated, DeclaredEntry, Function, Id, Index, Instruction};
use hlslc::builtins::{Builtin, Component, Direction, Stage};
use rspirv::spirv::{BuiltIn, Capability, Decoration, MemoryAccess, Op};
use std::collections::HashMap;

/// A variable, or a member of its block, that is a builtin.
struct Declaration {
    builtin: &'static Builtin,
    variable: Id,
    /// What has the `BuiltIn` decoration: the variable, or a member of its block's type.
    target: Annotated,
    /// Whether the block is in an array.
    block_is_arrayed: bool,
    value_type: Id,
    direction: Direction,
}

/// An instruction that reads or writes through a pointer.
struct Access<'a> {
    instruction: &'a Instruction,
    indices: &'a [Id],
}

/// Applies the rules to one entry point.
struct EntryChecker<'a> {
    index: &'a Index,
    entry: &'a DeclaredEntry,
    stage: Stage,
    /// From SPIR-V 1.6 on, demotion changes HelperInvocation.
    demotes: bool,
    findings: &'a mut Vec<Finding>,
}

pub(super) fn check(index: &Index) -> Vec<Finding> {
    let mut findings = Vec::new();
    for entry in index.entries() {
        let Some(stage) = entry.stage else {
            continue;
        };
        let functions = index.call_tree(entry.function);
        let code: Vec<_> = functions.into_iter().flat_map(Function::body).collect();
        let demotes =
            index.minor_version() >= 6 && code.iter().any(|it| it.is(Op::DemoteToHelperInvocation));
        let mut checker = EntryChecker {
            index,
            entry,
            stage,
            demotes,
            findings: &mut findings,
        };
        for (variable, accesses) in accesses_by_variable(index, entry, &code) {
            for declaration in declarations(index, variable) {
                let own = accesses
                    .iter()
                    .filter(|it| declaration.is_reached_by(index, it));
                let own: Vec<_> = own.map(|access| access.instruction).collect();
                checker.check(&declaration, &own);
            }
        }
    }
    findings
}

/// A variable that the interface lists is there even if nothing accesses it.
fn accesses_by_variable<'a>(
    index: &'a Index,
    entry: &DeclaredEntry,
    code: &[&'a Instruction],
) -> HashMap<Id, Vec<Access<'a>>> {
    let listed = entry.interface.iter().map(|&id| (id, Vec::new()));
    let mut accesses: HashMap<Id, Vec<Access>> = listed.collect();
    for &instruction in code {
        for id in [read_pointer(instruction), instruction.written_pointer()] {
            if let Some(pointer) = id.and_then(|id| InterfacePointer::of(index, id)) {
                let access = Access {
                    instruction,
                    indices: pointer.indices,
                };
                accesses.entry(pointer.root).or_default().push(access);
            }
        }
    }
    accesses
}

fn read_pointer(instruction: &Instruction) -> Option<Id> {
    match (instruction.op()?, &instruction.operands[..]) {
        (Op::Load, &[pointer, ..]) | (Op::CopyMemory, &[_, pointer, ..]) => Some(pointer),
        // A function such as InterpolateAtSample reads through its first argument.
        (Op::ExtInst, &[_set, _function, pointer, ..]) => Some(pointer),
        _ => None,
    }
}

fn declarations(index: &Index, variable: Id) -> Vec<Declaration> {
    let pointer = InterfacePointer::of(index, variable);
    let (Some(pointer), Some(pointer_type)) = (pointer, index.pointer_type(variable)) else {
        return Vec::new();
    };
    let held = pointer_type.pointee;
    let block = index.element_type(held).unwrap_or(held);
    let mut candidates = vec![(Annotated::Whole(variable), held)];
    for (member, &member_type) in (0..).zip(index.member_types(block)) {
        candidates.push((Annotated::Member(block, member), member_type));
    }
    let mut declarations = Vec::new();
    for (target, value_type) in candidates {
        if let Some(builtin) = index.builtin(target).and_then(Builtin::by_number) {
            declarations.push(Declaration {
                builtin,
                variable,
                target,
                block_is_arrayed: block != held,
                value_type,
                direction: pointer.direction,
            });
        }
    }
    declarations
}

impl Declaration {
    /// An access to a whole block uses no member in particular: glslang declares every member that
    /// a stage might have.
    fn is_reached_by(&self, index: &Index, access: &Access) -> bool {
        let Annotated::Member(_, member) = self.target else {
            return true;
        };
        let chosen = access.indices.get(usize::from(self.block_is_arrayed));
        chosen.is_some_and(|&id| index.constant(id) == Some(member))
    }

    fn has(&self, index: &Index, decoration: Decoration) -> bool {
        index.has_decoration(self.variable, decoration)
            || index.has_decoration(self.target, decoration)
    }
}

impl EntryChecker<'_> {
    /// `accesses` are the instructions of the call tree that read or write the builtin.
    fn check(&mut self, declaration: &Declaration, accesses: &[&Instruction]) {
        let (builtin, is_used) = (declaration.builtin, !accesses.is_empty());
        // Vendors' extensions, and compilers, disagree with the specification on where and how
        // the vendors' builtins are declared.
        if !builtin.vendor
            && let Some(fault) = self.declaration_fault(declaration, is_used)
        {
            self.report(declaration, &fault);
        }
        if let Some(mode) = builtin.mode
            && accesses.iter().any(|it| it.written_pointer().is_some())
            && self.index.mode(self.entry, mode).is_none()
        {
            let fault = format!("is written, so the entry point needs the execution mode {mode:?}");
            self.report(declaration, &fault);
        }
        if is_used && builtin.is_volatile(self.stage, self.demotes) {
            self.check_volatile(declaration, accesses);
        }
    }

    /// Under the Vulkan memory model each load is Volatile, and otherwise the variable is.
    fn check_volatile(&mut self, declaration: &Declaration, accesses: &[&Instruction]) {
        if declaration.has(self.index, Decoration::Volatile) {
            return;
        }
        if !self.index.has_capability(Capability::VulkanMemoryModel) {
            let fault = "can change while the shader runs, so it must be decorated Volatile";
            return self.report(declaration, fault);
        }
        for load in accesses.iter().filter(|it| it.is(Op::Load)) {
            let flags = load.operands.get(1).copied().unwrap_or(0);
            if !MemoryAccess::from_bits_retain(flags).contains(MemoryAccess::VOLATILE) {
                let subject = self.subject(declaration);
                let action = format!("reads {subject}, which can change, so it must be Volatile");
                self.findings.push(Finding::about(load, &action));
            }
        }
    }

    fn declaration_fault(&self, declaration: &Declaration, is_used: bool) -> Option<String> {
        let (builtin, direction) = (declaration.builtin, declaration.direction);
        if builtin.number == BuiltIn::WorkgroupSize as u32 {
            return Some(
                "is a variable, and Vulkan allows WorkgroupSize only on a constant".into(),
            );
        }
        if !builtin.allows(self.stage, direction) {
            // An interface may list more than its entry point uses.
            return is_used
                .then(|| format!("is not allowed there. Vulkan has it {}", places(builtin)));
        }
        let is_variable = matches!(declaration.target, Annotated::Whole(_));
        let (value_type, each) = if is_variable && builtin.is_arrayed(self.stage, direction) {
            (
                self.index.element_type(declaration.value_type),
                "an array, each element ",
            )
        } else {
            (Some(declaration.value_type), "")
        };
        if !value_type.is_some_and(|id| has_shape(self.index, id, builtin.shape)) {
            let shape = shape_name(builtin.shape);
            return Some(format!("has the wrong type: it must be {each}{shape}"));
        }
        let is_integer = matches!(builtin.shape.component, Component::Int | Component::Uint);
        // The rule is on variables of an integer type, and spirv-val takes no array for one.
        let is_array = self.index.element_type(declaration.value_type).is_some();
        let needs_flat =
            is_integer && !is_array && (self.stage, direction) == (Stage::Pixel, Direction::In);
        if needs_flat && !declaration.has(self.index, Decoration::Flat) {
            let rule = "VUID-StandaloneSpirv-Flat-04744";
            return Some(format!(
                "is an integer, so it must be decorated Flat ({rule})"
            ));
        }
        None
    }

    /// Adds a finding at the builtin's variable.
    fn report(&mut self, declaration: &Declaration, fault: &str) {
        let variable = show_id(self.index, declaration.variable);
        let message = format!("{}, {variable}, {fault}", self.subject(declaration));
        let definition = self.index.definition(declaration.variable);
        self.findings
            .extend(definition.map(|it| Finding::at(it, message)));
    }

    /// The builtin as a message names it, such as "the input FragCoord of pixel shader `main`".
    fn subject(&self, declaration: &Declaration) -> String {
        format!(
            "the {} {} of {} shader `{}`",
            show_direction(declaration.direction),
            declaration.builtin.name,
            self.stage.name(),
            self.entry.name.escape_debug()
        )
    }
}

/// Where Vulkan has a builtin, such as "as an input of pixel shaders".
fn places(builtin: &Builtin) -> String {
    let mut places = Vec::new();
    for direction in [Direction::In, Direction::Out] {
        let stages: Vec<_> = builtin
            .stages(direction)
            .iter()
            .map(|it| it.name())
            .collect();
        if !stages.is_empty() {
            let role = show_direction(direction);
            places.push(format!("as an {role} of {} shaders", stages.join(", ")));
        }
    }
    places.join(", and ")
}
