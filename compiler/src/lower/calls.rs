//! Calls and function bodies.
//!
//! `out` and `inout` arguments are copied through a local, so a builtin's address never reaches a
//! function. What must be the same memory in the callee (`this`, an atomic's destination, a ray's
//! payload) is passed as a pointer, to an instance of the function made for that address space; the
//! `inline` pass then removes such calls.

use super::places::{Place, PlaceKind};
use super::types::Layout;
use super::{Body, Lowerer};
use crate::check::hir::{self, Expr, FunctionId};
use crate::check::types::TypeId;
use crate::diagnostic::Result;
use crate::intrinsics::Mode;
use crate::ir::{self, Op, Value};
use rspirv::spirv::StorageClass;

/// How an instance of a function receives one parameter.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Passing {
    Value,
    Pointer(ir::TypeId, Option<Layout>),
    /// One of the entry point's mesh outputs, which needs no argument.
    MeshOutput(usize),
}

/// A function, with how it receives `this` and its parameters.
pub type Instance = (FunctionId, Vec<Passing>);

pub enum Job {
    Function(Instance),
    Initialiser(hir::GlobalId),
}

impl<'a> Lowerer<'a, '_> {
    pub(super) fn call(
        &mut self,
        id: FunctionId,
        this: Option<Expr<'a>>,
        arguments: &[Expr<'a>],
    ) -> Result<Value> {
        let function = &self.functions[id.0];
        let this = this.map(|this| self.place(this)).transpose()?;
        let mut places = Vec::new();
        for (argument, parameter) in arguments.iter().zip(function.parameters) {
            // A later argument may change what this one reads.
            places.push(if parameter.mode == Mode::In {
                Place::value(self.value(*argument)?, argument.ty)
            } else {
                self.place(*argument)?
            });
        }
        match function.result.attributes.instruction {
            Some((opcode, set)) => self.inline_instruction(function, opcode, set, this, &places),
            None => self.invoke(id, this, places),
        }
    }

    pub(super) fn invoke(
        &mut self,
        id: FunctionId,
        this: Option<Place>,
        places: Vec<Place>,
    ) -> Result<Value> {
        let function = &self.functions[id.0];
        if function.body.is_none() {
            let message = format!("`{}` is called, but never defined", function.name.text);
            return Err(self.diagnostics.error_beside(
                self.span,
                message,
                function.name.span,
                "declared here",
            ));
        }
        let receiver = this.map(|this| (this.ty, Mode::Reference, this, true));
        let parameters = function.parameters.iter().zip(places).enumerate().map(
            |(index, (parameter, place))| {
                let is_addressed = self.addressed.contains(&(id, Some(hir::LocalId(index))));
                (parameter.ty, parameter.mode, place, is_addressed)
            },
        );
        let parameters: Vec<_> = parameters.collect();
        let (mut passings, mut arguments, mut copies) = (Vec::new(), Vec::new(), Vec::new());
        for (ty, mode, mut place, is_addressed) in receiver.into_iter().chain(parameters) {
            if let PlaceKind::Vertices(node) = &place.kind {
                let index = self
                    .entry
                    .mesh_outputs
                    .iter()
                    .position(|output| std::rc::Rc::ptr_eq(output, node));
                passings.extend(index.map(Passing::MeshOutput));
                continue;
            }
            if mode == Mode::In {
                passings.push(Passing::Value);
                arguments.push(self.load(&place)?);
                continue;
            }
            if !self.is_passed_itself(&place, ty, mode, is_addressed) {
                let copy = self.temporary("argument", ty);
                // DXC leaves alone what an `out` parameter does not write, and shaders rely on it.
                let is_plain = place.ty == ty
                    && self
                        .space_of(&place)
                        .is_some_and(|space| space != StorageClass::Output);
                if mode != Mode::Out || is_plain {
                    self.copy(&copy, &place)?;
                }
                let original = std::mem::replace(&mut place, copy.clone());
                if self.space_of(&original) != Some(StorageClass::Input) {
                    copies.push((original, copy));
                }
            }
            if let PlaceKind::Memory(pointer, layout) = place.kind {
                passings.push(Passing::Pointer(self.type_of(pointer), layout));
                arguments.push(pointer);
            }
        }
        let callee = self.instance((id, passings));
        let result = self.emit(
            Op::Call(callee),
            self.module.functions[callee].result,
            &arguments,
        );
        copies
            .iter()
            .try_for_each(|(original, copy)| self.copy(original, copy))?;
        Ok(result)
    }

    fn is_passed_itself(&self, place: &Place, ty: TypeId, mode: Mode, is_addressed: bool) -> bool {
        use StorageClass::*;
        match self.space_of(place) {
            None | Some(Input | Output) => false,
            Some(Function | Private) => mode == Mode::Reference,
            Some(Workgroup | StorageBuffer | PhysicalStorageBuffer | TaskPayloadWorkgroupEXT)
                if mode != Mode::Reference && !is_addressed =>
            {
                false
            }
            Some(_) => place.ty == ty,
        }
    }

    pub(super) fn instance(&mut self, instance: Instance) -> ir::FunctionId {
        if let Some(known) = self.entry.instances.get(&instance) {
            return *known;
        }
        let function = &self.functions[instance.0.0];
        let id = self.schedule(
            function.name,
            function.result.ty,
            Job::Function(instance.clone()),
        );
        *self.entry.instances.entry(instance).or_insert(id)
    }

    /// Reserves a function, whose body [`Lowerer::finish_functions`] builds.
    pub(super) fn schedule(
        &mut self,
        name: crate::parse::ast::Name,
        result: TypeId,
        job: Job,
    ) -> ir::FunctionId {
        let result = self.value_type(result);
        let mut function = ir::Function::new(name.text, result, name.span);
        // The wrapper has the entry point's name. DXC tells the two apart in the same way.
        if name.text == self.entry.name {
            function.name = format!("src.{}", name.text);
        }
        let id = self.module.functions.push_and_get_key(function);
        self.entry.jobs.push((id, job));
        id
    }

    pub(super) fn finish_functions(&mut self) -> Result<()> {
        let mut outcome = Ok(());
        while let Some((id, job)) = self.entry.jobs.pop() {
            let outer =
                std::mem::replace(&mut self.body, Body::new(self.module.functions[id].clone()));
            self.span = self.body.function.span;
            let built = match job {
                Job::Function(instance) => self.function_body(instance),
                Job::Initialiser(global) => self.initialiser_body(global),
            };
            outcome = outcome.and(built);
            let Body {
                mut function,
                block,
                ..
            } = std::mem::replace(&mut self.body, outer);
            function.insts.shrink_to_fit();
            self.module.functions[id] = ir::Function {
                body: block,
                ..function
            };
        }
        outcome
    }

    fn function_body(&mut self, (id, passings): Instance) -> Result<()> {
        let function = &self.functions[id.0];
        let attributes = function.result.attributes;
        self.require(attributes);
        attributes
            .modes
            .iter()
            .for_each(|mode| self.entry.add_mode(ir::Annotation::new(*mode, &[])));
        self.body.function.inlining = match (function.is_intrinsic, attributes.no_inline) {
            (true, _) => ir::Inlining::Always,
            (_, true) => ir::Inlining::OnlyToLegalise,
            _ => ir::Inlining::WhenOptimising,
        };
        if function.result.semantic.is_none() && attributes.ext_builtin.is_none() {
            self.body.function.decorations = super::decorations(attributes);
        }
        if !function.is_intrinsic {
            self.open_scope(function.name.text, function.parameters);
        }
        let mut passings = passings.into_iter();
        if let (Some(ty), Some(passing)) =
            (function.this, function.this.and_then(|_| passings.next()))
        {
            self.body.this = Some(self.receive("this", ty, passing)?);
        }
        self.body.locals = vec![None; function.locals.len()];
        for (index, (parameter, passing)) in function.parameters.iter().zip(passings).enumerate() {
            let place = self.receive(parameter.name.text, parameter.ty, passing)?;
            self.name_variable(&place, parameter.name, Some(index as u32 + 1))?;
            self.body.locals[index] = Some(place);
        }
        self.statements(function.body.unwrap_or_default(), function.locals)?;
        if function.result.ty != TypeId::VOID && !ir::leaves(&self.body.block) {
            let unspecified = self.zero(function.result.ty);
            self.body.block.push(ir::Stmt::Return(Some(unspecified)));
        }
        Ok(())
    }

    fn receive(&mut self, name: &str, ty: TypeId, passing: Passing) -> Result<Place> {
        let parameter = Value::Parameter(self.body.function.parameters.next_key());
        let lowered = match passing {
            Passing::MeshOutput(index) => {
                return Ok(Place {
                    ty,
                    kind: PlaceKind::Vertices(self.entry.mesh_outputs[index].clone()),
                });
            }
            Passing::Pointer(pointer, _) => pointer,
            Passing::Value => self.value_type(ty),
        };
        self.body.function.parameters.push(ir::Variable {
            name: name.to_owned(),
            ty: lowered,
        });
        if let Passing::Pointer(_, layout) = passing {
            return Ok(Place {
                ty,
                kind: PlaceKind::Memory(parameter, layout),
            });
        }
        let local = self.temporary(name, ty);
        self.store(&local, parameter).map(|()| local)
    }

    fn inline_instruction(
        &mut self,
        function: &hir::Function,
        opcode: u32,
        set: &str,
        this: Option<Place>,
        places: &[Place],
    ) -> Result<Value> {
        let attributes = function.result.attributes;
        self.require(attributes);
        let mut instruction = ir::InlineInstruction {
            opcode,
            set: set.to_owned(),
            decorations: super::decorations(attributes),
            ..Default::default()
        };
        let mut arguments = Vec::new();
        arguments.extend(this.map(|this| self.load(&this)).transpose()?);
        for (parameter, place) in function.parameters.iter().zip(places) {
            if parameter.attributes.literal {
                instruction.literals.push(arguments.len() as u32);
            }
            let is_resource = self
                .types
                .object(place.ty)
                .is_some_and(|object| object.kind.is_resource());
            arguments.push(match (parameter.mode, &place.kind) {
                _ if self.types.object(place.ty).is_some() => {
                    let pointer = self.resolve_place(place)?;
                    match self.module.as_pointer(self.type_of(pointer)) {
                        Some((_, pointee)) if is_resource && parameter.mode == Mode::In => {
                            self.emit(Op::Load, pointee, &[pointer])
                        }
                        _ => pointer,
                    }
                }
                (Mode::In, _) => self.load(place)?,
                // A parameter is a copy of its varying, which the pass `resolve` finds by value.
                _ if instruction.interpolates()
                    && self.space_of(place) != Some(StorageClass::Input) =>
                {
                    self.load(place)?
                }
                (_, PlaceKind::Memory(pointer, _)) => *pointer,
                _ => {
                    return Err(self.error(
                        self.span,
                        format!("the argument for `{}` has no address", parameter.name.text),
                    ));
                }
            });
        }
        let (op, ty) = (
            Op::Inline(self.module.instructions.intern(instruction)),
            self.value_type(function.result.ty),
        );
        Ok(self.emit(op, ty, &arguments))
    }
}
