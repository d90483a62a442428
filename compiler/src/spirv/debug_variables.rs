//! Functions, variables and their types, in `NonSemantic.Shader.DebugInfo.100`. Every operand of
//! that set is an id, so its numbers are constants.

use super::debug::{Position, TOOL};
use super::{Id, Writer};
use crate::diagnostic::Span;
use crate::ir::debug::Scope;
use crate::ir::{self, DebugVariableId, ScopeId, Type, TypeId};
use crate::scalar::{Scalar, ScalarKind};
use rspirv::spirv::{NonsemanticShaderDebuginfo100Op as DebugOp, Op, SourceLanguage, StorageClass};
use rustc_hash::FxHashMap;

const SET: &str = "NonSemantic.Shader.DebugInfo.100";
const SET_VERSION: u32 = 100;
const DWARF_VERSION: u32 = 4;
const FLAG_IS_PUBLIC: u32 = 3;
const FLAG_IS_LOCAL: u32 = 4;
const FLAG_IS_DEFINITION: u32 = 8;
const TAG_STRUCTURE: u32 = 1;

/// The debug instructions that are declared so far.
#[derive(Default)]
pub struct Described {
    /// The compilation unit, and the start of its file.
    unit: Option<(Id, Position)>,
    /// Each type, with its size in bits.
    types: FxHashMap<TypeId, (Id, u32)>,
    scopes: FxHashMap<ScopeId, Id>,
    variables: FxHashMap<DebugVariableId, Id>,
}

fn hlsl_name(scalar: Scalar) -> &'static str {
    match scalar {
        Scalar::Bool => "bool",
        Scalar::I16 => "int16_t",
        Scalar::U16 => "uint16_t",
        Scalar::I32 => "int",
        Scalar::U32 => "uint",
        Scalar::I64 => "int64_t",
        Scalar::U64 => "uint64_t",
        Scalar::F16 => "half",
        Scalar::F32 => "float",
        Scalar::F64 => "double",
    }
}

impl Writer<'_> {
    fn debug_words(&mut self, op: DebugOp, operands: &[Id]) -> (Id, Vec<u32>) {
        let void = self.declare_once(Op::TypeVoid, None, &[]);
        (void, [&[self.import(SET), op as u32], operands].concat())
    }

    pub(super) fn declare_debug(&mut self, op: DebugOp, operands: &[Id]) -> Id {
        let (void, words) = self.debug_words(op, operands);
        self.declare_once(Op::ExtInst, Some(void), &words)
    }

    pub(super) fn perform_debug(&mut self, op: DebugOp, operands: &[Id]) {
        let (void, words) = self.debug_words(op, operands);
        self.compute(Op::ExtInst, void, &words);
    }

    /// The first function to be written says which file the compilation unit is.
    fn open_unit(&mut self, span: Span) {
        if self.described.unit.is_none()
            && let Some(at) = self.position(span)
        {
            let [version, dwarf, language] =
                [SET_VERSION, DWARF_VERSION, SourceLanguage::HLSL as u32]
                    .map(|number| self.uint(number));
            let unit = self.declare_debug(
                DebugOp::DebugCompilationUnit,
                &[version, dwarf, at.file, language],
            );
            self.described.unit = Some((
                unit,
                Position {
                    line: 0,
                    column: 0,
                    ..at
                },
            ));
        }
    }

    fn unit(&self) -> (Id, Position) {
        self.described
            .unit
            .expect("a function with a scope has opened the unit")
    }

    /// The operands Source, Line and Column.
    fn place(&mut self, span: Span) -> [Id; 3] {
        let at = self.position(span).unwrap_or(self.unit().1);
        [at.file, self.uint(at.line), self.uint(at.column)]
    }

    /// Comes first in a function's first block.
    pub(super) fn describe_function(&mut self, function: &ir::Function, id: Id) {
        let Some(scope) = function.scope else { return };
        self.open_unit(function.span);
        let described = self.scope(scope);
        self.perform_debug(DebugOp::DebugFunctionDefinition, &[described, id]);
    }

    pub(super) fn describe_entry_point(&mut self, function: &ir::Function) {
        let Some(scope) = function.scope else { return };
        let operands = [
            self.scope(scope),
            self.unit().0,
            self.string(TOOL),
            self.string(&self.options.debug.flags),
        ];
        self.declare_debug(DebugOp::DebugEntryPoint, &operands);
    }

    /// A `DebugFunction`, or a `DebugInlinedAt`.
    fn scope(&mut self, scope: ScopeId) -> Id {
        if let Some(id) = self.described.scopes.get(&scope) {
            return *id;
        }
        let id = match self.module.debug.scopes[scope] {
            Scope::Function {
                ref name,
                span,
                result,
                ref parameters,
            } => {
                let flags = self.uint(FLAG_IS_PUBLIC);
                let mut signature = vec![flags];
                if *self.module.ty(result) == Type::Void {
                    signature.push(self.ty(result));
                } else {
                    signature.push(self.debug_type(result).0);
                }
                signature.extend(parameters.iter().map(|ty| self.debug_type(*ty).0));
                let signature = self.declare_debug(DebugOp::DebugTypeFunction, &signature);
                let (name, [file, line, column]) = (self.string(name), self.place(span));
                let operands = [
                    name,
                    signature,
                    file,
                    line,
                    column,
                    self.unit().0,
                    name,
                    flags,
                    line,
                ];
                // Each instance of a function is defined by itself, so equal ones are not shared.
                let (void, words) = self.debug_words(DebugOp::DebugFunction, &operands);
                self.declare(Op::ExtInst, Some(void), &words)
            }
            Scope::Inlined { call, caller, .. } => {
                let operands = [vec![self.place(call)[1]], self.scope_operands(caller)].concat();
                let (void, words) = self.debug_words(DebugOp::DebugInlinedAt, &operands);
                self.declare(Op::ExtInst, Some(void), &words)
            }
        };
        self.described.scopes.insert(scope, id);
        id
    }

    /// The function, and where it is inlined if it is.
    fn scope_operands(&mut self, scope: ScopeId) -> Vec<Id> {
        match self.module.debug.scopes[scope] {
            Scope::Function { .. } => vec![self.scope(scope)],
            Scope::Inlined { function, .. } => vec![self.scope(function), self.scope(scope)],
        }
    }

    pub(super) fn enter_scope(&mut self, scope: ScopeId) {
        let operands = self.scope_operands(scope);
        self.perform_debug(DebugOp::DebugScope, &operands);
    }

    /// `operands` are the value, then the indices of the part of the variable that has it.
    pub(super) fn describe_value(&mut self, variable: DebugVariableId, operands: &[Id]) {
        let head = [
            self.variable(variable),
            operands[0],
            self.declare_debug(DebugOp::DebugExpression, &[]),
        ];
        self.perform_debug(DebugOp::DebugValue, &[&head, &operands[1..]].concat());
    }

    fn variable(&mut self, id: DebugVariableId) -> Id {
        if let Some(known) = self.described.variables.get(&id) {
            return *known;
        }
        let variable = &self.module.debug.variables[id];
        let mut operands = vec![self.string(&variable.name), self.debug_type(variable.ty).0];
        operands.extend(self.place(variable.span));
        operands.extend([self.scope(variable.function), self.uint(FLAG_IS_LOCAL)]);
        operands.extend(variable.argument.map(|position| self.uint(position)));
        let described = self.declare_debug(DebugOp::DebugLocalVariable, &operands);
        self.described.variables.insert(id, described);
        described
    }

    /// Describes statics and `groupshared` variables. A debugger finds the others by reflection.
    pub(super) fn describe_global(&mut self, index: ir::GlobalId, id: Id) {
        let (space, ty) = self.module.global_type(index);
        if self.described.unit.is_none()
            || !matches!(space, StorageClass::Private | StorageClass::Workgroup)
        {
            return;
        }
        let (name, ty) = (
            self.string(&self.module.globals[index].name),
            self.debug_type(ty).0,
        );
        let ([file, line, column], flags) = (self.place(Span::NONE), self.uint(FLAG_IS_DEFINITION));
        self.declare_debug(
            DebugOp::DebugGlobalVariable,
            &[name, ty, file, line, column, self.unit().0, name, id, flags],
        );
    }

    /// A scalar where `width` is 1.
    fn debug_vector(&mut self, scalar: Scalar, width: u8) -> Id {
        let encoding = match scalar.kind() {
            ScalarKind::Bool => 2,
            ScalarKind::Float => 3,
            ScalarKind::Signed => 4,
            ScalarKind::Unsigned => 6,
        };
        let operands = [
            self.string(hlsl_name(scalar)),
            self.uint(scalar.bits()),
            self.uint(encoding),
            self.uint(0),
        ];
        let component = self.declare_debug(DebugOp::DebugTypeBasic, &operands);
        if width == 1 {
            return component;
        }
        let count = self.uint(width.into());
        self.declare_debug(DebugOp::DebugTypeVector, &[component, count])
    }

    /// The type, and its size in bits with no padding.
    fn debug_type(&mut self, ty: TypeId) -> (Id, u32) {
        if let Some(known) = self.described.types.get(&ty) {
            return *known;
        }
        let described = match *self.module.ty(ty) {
            Type::Scalar(scalar) => (self.debug_vector(scalar, 1), scalar.bits()),
            Type::Vector(scalar, width) => (
                self.debug_vector(scalar, width),
                scalar.bits() * u32::from(width),
            ),
            Type::Matrix(scalar, rows, columns) => {
                // The IR's rows are SPIR-V's columns.
                let operands = [
                    self.debug_vector(scalar, columns),
                    self.uint(rows.into()),
                    self.splat(Scalar::Bool, 1, 1),
                ];
                (
                    self.declare_debug(DebugOp::DebugTypeMatrix, &operands),
                    scalar.bits() * u32::from(rows * columns),
                )
            }
            Type::Array {
                element,
                length: length @ 1..,
                ..
            } => {
                let ((element, bits), count) = (self.debug_type(element), self.uint(length));
                (
                    self.declare_debug(DebugOp::DebugTypeArray, &[element, count]),
                    bits.saturating_mul(length),
                )
            }
            Type::Struct(ref definition) => {
                self.debug_struct(&definition.name, &definition.members)
            }
            _ => self.debug_struct("@opaque", &[]),
        };
        self.described.types.insert(ty, described);
        described
    }

    fn debug_struct(&mut self, name: &str, members: &[ir::Member]) -> (Id, u32) {
        let ([file, line, column], flags) = (self.place(Span::NONE), self.uint(FLAG_IS_PUBLIC));
        let (mut described, mut end) = (Vec::new(), 0u32);
        for member in members {
            let (name, (ty, bits)) = (self.string(&member.name), self.debug_type(member.ty));
            let operands = [
                name,
                ty,
                file,
                line,
                column,
                self.uint(end),
                self.uint(bits),
                flags,
            ];
            described.push(self.declare_debug(DebugOp::DebugTypeMember, &operands));
            end = end.saturating_add(bits);
        }
        let (name, tag, size) = (self.string(name), self.uint(TAG_STRUCTURE), self.uint(end));
        let head = [
            name,
            tag,
            file,
            line,
            column,
            self.unit().0,
            name,
            size,
            flags,
        ];
        (
            self.declare_debug(
                DebugOp::DebugTypeComposite,
                &[&head, &described[..]].concat(),
            ),
            end,
        )
    }
}
