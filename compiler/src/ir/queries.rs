//! Making types and constants, and the questions that every pass asks.

use super::*;
use crate::scalar::Scalar;
use rspirv::spirv::LinkageType;

impl Module {
    pub fn add_type(&mut self, ty: Type) -> TypeId {
        self.types.intern(ty)
    }

    pub fn ty(&self, id: TypeId) -> &Type {
        &self.types[id]
    }

    pub fn void(&mut self) -> TypeId {
        self.add_type(Type::Void)
    }

    /// A scalar where `width` is 1.
    pub fn vector(&mut self, scalar: Scalar, width: u8) -> TypeId {
        self.add_type(if width == 1 {
            Type::Scalar(scalar)
        } else {
            Type::Vector(scalar, width)
        })
    }

    pub fn scalar(&mut self, scalar: Scalar) -> TypeId {
        self.vector(scalar, 1)
    }

    pub fn array(&mut self, element: TypeId, length: u32) -> TypeId {
        self.add_type(Type::Array {
            element,
            length,
            stride: 0,
        })
    }

    pub fn pointer(&mut self, space: StorageClass, to: TypeId) -> TypeId {
        self.add_type(Type::Pointer(space, to))
    }

    pub fn as_pointer(&self, id: TypeId) -> Option<(StorageClass, TypeId)> {
        if let Type::Pointer(space, to) = *self.ty(id) {
            Some((space, to))
        } else {
            None
        }
    }

    /// The scalar and the width of a scalar or a vector.
    pub fn as_vector(&self, id: TypeId) -> Option<(Scalar, u8)> {
        match *self.ty(id) {
            Type::Scalar(scalar) => Some((scalar, 1)),
            Type::Vector(scalar, width) => Some((scalar, width)),
            _ => None,
        }
    }

    /// How many parts a composite has; 0 for anything else.
    pub fn part_count(&self, id: TypeId) -> u32 {
        match self.ty(id) {
            Type::Vector(_, count) | Type::Matrix(_, count, _) => (*count).into(),
            Type::Array { length, .. } => *length,
            Type::Struct(definition) => definition.members.len() as u32,
            _ => 0,
        }
    }

    /// Only a struct's part depends on `index`.
    pub fn part_type(&mut self, id: TypeId, index: u32) -> Option<TypeId> {
        match *self.ty(id) {
            Type::Vector(scalar, _) => Some(self.scalar(scalar)),
            Type::Matrix(scalar, _, columns) => Some(self.vector(scalar, columns)),
            Type::Array { element, .. } => Some(element),
            Type::Struct(ref definition) => definition
                .members
                .get(index as usize)
                .map(|member| member.ty),
            _ => None,
        }
    }

    /// For each type, the greatest `measure` among it, its parts and what it points to.
    pub fn summarise_types<T: Copy + Ord>(&self, measure: impl Fn(&Type) -> T) -> Table<TypeId, T> {
        let mut found: Table<TypeId, T> = Table::with_capacity(self.types.len());
        for ty in self.types.iter() {
            let inside = match ty {
                Type::Array { element: inner, .. } | Type::Pointer(_, inner) => Some(found[*inner]),
                Type::Struct(definition) => definition
                    .members
                    .iter()
                    .map(|member| found[member.ty])
                    .max(),
                _ => None,
            };
            found.push(inside.into_iter().fold(measure(ty), T::max));
        }
        found
    }

    pub fn constant(&self, id: ConstantId) -> &Constant {
        &self.constants[id]
    }

    pub fn add_constant(&mut self, ty: TypeId, kind: ConstantKind) -> ConstantId {
        self.constants.intern(Constant { ty, kind })
    }

    pub fn scalar_constant(&mut self, scalar: Scalar, bits: u64) -> Value {
        let ty = self.scalar(scalar);
        Value::Constant(self.add_constant(ty, ConstantKind::Scalar(bits)))
    }

    pub fn uint(&mut self, value: u32) -> Value {
        self.scalar_constant(Scalar::U32, value.into())
    }

    pub fn zero(&mut self, ty: TypeId) -> ConstantId {
        self.add_constant(
            ty,
            if matches!(self.ty(ty), Type::Scalar(_)) {
                ConstantKind::Scalar(0)
            } else {
                ConstantKind::Zero
            },
        )
    }

    /// The bits of a scalar whose value is known.
    pub fn known(&self, value: Value) -> Option<u64> {
        let Value::Constant(id) = value else {
            return None;
        };
        if let ConstantKind::Scalar(bits) = self.constant(id).kind {
            Some(bits)
        } else {
            None
        }
    }

    pub fn add_global(&mut self, name: &str, space: StorageClass, ty: TypeId) -> GlobalId {
        let ty = self.pointer(space, ty);
        self.globals.push_and_get_key(Global {
            name: name.to_owned(),
            ty,
            initial: None,
            decorations: Vec::new(),
            counter: None,
        })
    }

    /// A global's address space and the type that it holds.
    pub fn global_type(&self, global: GlobalId) -> (StorageClass, TypeId) {
        self.as_pointer(self.globals[global].ty)
            .expect("a global's type is a pointer")
    }

    pub fn type_of(&self, function: &Function, value: Value) -> TypeId {
        match value {
            Value::Inst(id) => function.insts[id].ty,
            Value::Constant(id) => self.constant(id).ty,
            Value::Parameter(index) => function.parameters[index].ty,
            Value::Local(index) => function.locals[index].ty,
            Value::Global(index) => self.globals[index].ty,
        }
    }

    /// Whether some operands make `inst` undefined behaviour, even if nothing uses its result: an
    /// integer division, or a conversion of a float to an integer.
    pub fn is_hazardous(&self, function: &Function, inst: &Inst) -> bool {
        let gives_integers = self.ty(inst.ty).scalar().is_some_and(Scalar::is_integer);
        match inst.op {
            Op::Binary(BinaryOp::Div | BinaryOp::Rem) => gives_integers,
            Op::Convert => {
                let from = self.ty(self.type_of(function, inst.arguments[0])).scalar();
                gives_integers && from.is_some_and(Scalar::is_float)
            }
            _ => false,
        }
    }

    /// The functions that `roots` reach, each after those it calls. The error is a function that
    /// reaches itself.
    pub fn call_order(
        &self,
        roots: impl IntoIterator<Item = FunctionId>,
    ) -> Result<Vec<FunctionId>, FunctionId> {
        let (mut order, mut is_done) = (Vec::new(), rustc_hash::FxHashMap::default());
        let mut stack: Vec<(FunctionId, bool)> =
            roots.into_iter().map(|root| (root, false)).collect();
        stack.reverse();
        while let Some((function, leaving)) = stack.pop() {
            match (is_done.get(&function), leaving) {
                (_, true) => {
                    is_done.insert(function, true);
                    order.push(function);
                }
                (Some(true), _) => {}
                (Some(false), _) => return Err(function),
                (None, _) => {
                    is_done.insert(function, false);
                    stack.push((function, true));
                    self.functions[function].each_callee(|callee| stack.push((callee, false)));
                }
            }
        }
        Ok(order)
    }

    /// As [`Module::call_order`], in a module that is known to have no recursion.
    pub fn reached_from(&self, roots: impl IntoIterator<Item = FunctionId>) -> Vec<FunctionId> {
        self.call_order(roots)
            .expect("lowering and validation refuse recursion")
    }

    pub fn live_functions(&self) -> Vec<FunctionId> {
        self.reached_from(self.roots())
    }

    /// The functions that a library offers to a linker.
    pub fn exports(&self) -> impl Iterator<Item = FunctionId> {
        let linkage = |id: &FunctionId| {
            find(
                &self.functions[*id].decorations,
                Decoration::LinkageAttributes as u32,
            )
        };
        self.functions.keys().filter(move |id| {
            linkage(id).and_then(<[u32]>::last) == Some(&(LinkageType::Export as u32))
        })
    }

    /// The entry points' functions and the exported ones.
    pub fn roots(&self) -> Vec<FunctionId> {
        self.entries
            .iter()
            .map(|entry| entry.function)
            .chain(self.exports())
            .collect()
    }

    /// Lends a function out, so that it can change while types and constants are added.
    pub fn edit<T>(
        &mut self,
        id: FunctionId,
        edit: impl FnOnce(&mut Module, &mut Function) -> T,
    ) -> T {
        let placeholder = Function::new("", self.functions[id].result, Span::NONE);
        let mut function = std::mem::replace(&mut self.functions[id], placeholder);
        let result = edit(self, &mut function);
        self.functions[id] = function;
        result
    }
}

impl Function {
    pub fn definition(&self, value: Value) -> Option<&Inst> {
        if let Value::Inst(id) = value {
            Some(&self.insts[id])
        } else {
            None
        }
    }

    /// The variable, parameter or other pointer that an access chain starts from, and the chain's
    /// indices.
    pub fn chain(&self, pointer: Value) -> (Value, Arguments) {
        match self.definition(pointer) {
            Some(Inst {
                op: Op::Access,
                arguments,
                ..
            }) => {
                let (root, mut indices) = self.chain(arguments[0]);
                indices.extend_from_slice(&arguments[1..]);
                (root, indices)
            }
            _ => (pointer, Arguments::new()),
        }
    }

    pub fn root(&self, pointer: Value) -> Value {
        match self.definition(pointer) {
            Some(Inst {
                op: Op::Access,
                arguments,
                ..
            }) => self.root(arguments[0]),
            _ => pointer,
        }
    }

    fn each_callee(&self, mut visit: impl FnMut(FunctionId)) {
        if self.may_call {
            self.each_inst(|inst| {
                if let Op::Call(callee) = inst.op {
                    visit(callee);
                }
            });
        }
    }

    pub fn each_inst(&self, visit: impl FnMut(&Inst)) {
        self.each_inst_in(&self.body, visit);
    }

    pub fn each_inst_in(&self, block: &Block, mut visit: impl FnMut(&Inst)) {
        each_stmt(block, &mut |stmt| {
            if let Stmt::Inst(id) = stmt {
                visit(&self.insts[*id]);
            }
        });
    }
}

/// Visits a statement before the blocks inside it.
pub fn each_stmt(block: &Block, visit: &mut impl FnMut(&Stmt)) {
    for stmt in block {
        visit(stmt);
        if !matches!(stmt, Stmt::Inst(_)) {
            stmt.blocks().for_each(|inner| each_stmt(inner, visit));
        }
    }
}

/// A chain of the three, in a form that the optimiser sees through: every walk takes this step at
/// each statement.
fn in_turn<T>(
    mut first: Option<T>,
    mut second: Option<T>,
    mut rest: impl Iterator<Item = T>,
) -> impl Iterator<Item = T> {
    std::iter::from_fn(move || {
        first
            .take()
            .or_else(|| second.take())
            .or_else(|| rest.next())
    })
}

impl Stmt {
    pub fn break_if(test: Value, hint: Hint) -> Stmt {
        Stmt::If {
            test,
            yes: Block::from([Stmt::Break]),
            no: Block::new(),
            hint,
        }
    }

    pub fn blocks(&self) -> impl Iterator<Item = &Block> {
        let (first, second, cases) = match self {
            Stmt::If { yes: a, no: b, .. }
            | Stmt::Loop {
                body: a,
                continuing: b,
                ..
            } => (Some(a), Some(b), &[][..]),
            Stmt::Switch { cases, .. } => (None, None, &cases[..]),
            _ => (None, None, &[][..]),
        };
        in_turn(first, second, cases.iter().map(|case| &case.body))
    }

    pub fn blocks_mut(&mut self) -> impl Iterator<Item = &mut Block> {
        let (first, second, cases) = match self {
            Stmt::If { yes: a, no: b, .. }
            | Stmt::Loop {
                body: a,
                continuing: b,
                ..
            } => (Some(a), Some(b), &mut [][..]),
            Stmt::Switch { cases, .. } => (None, None, &mut cases[..]),
            _ => (None, None, &mut [][..]),
        };
        in_turn(first, second, cases.iter_mut().map(|case| &mut case.body))
    }

    /// The value that a statement other than an instruction uses.
    pub fn operand(&self) -> Option<Value> {
        match *self {
            Stmt::If { test: value, .. }
            | Stmt::Switch {
                selector: value, ..
            } => Some(value),
            Stmt::Loop { until: value, .. } | Stmt::Return(value) => value,
            _ => None,
        }
    }

    pub fn operand_mut(&mut self) -> Option<&mut Value> {
        match self {
            Stmt::If { test: value, .. }
            | Stmt::Switch {
                selector: value, ..
            } => Some(value),
            Stmt::Loop { until: value, .. } | Stmt::Return(value) => value.as_mut(),
            _ => None,
        }
    }

    pub fn is_jump(&self) -> bool {
        matches!(
            self,
            Stmt::Break | Stmt::Continue | Stmt::Return(_) | Stmt::Unreachable
        )
    }
}

/// Whether control never reaches the end of the block.
pub fn leaves(block: &[Stmt]) -> bool {
    match block.last() {
        Some(Stmt::If { yes, no, .. }) => leaves(yes) && leaves(no),
        last => last.is_some_and(Stmt::is_jump),
    }
}

/// Whether a `break` in the block leaves the construct around it.
pub fn breaks(block: &[Stmt]) -> bool {
    block.iter().any(|stmt| {
        matches!(stmt, Stmt::Break)
            || (matches!(stmt, Stmt::If { .. }) && stmt.blocks().any(|inner| breaks(inner)))
    })
}

/// Whether a `continue` in the block is for the loop around it.
pub fn continues(block: &[Stmt]) -> bool {
    block.iter().any(|stmt| {
        matches!(stmt, Stmt::Continue)
            || (!matches!(stmt, Stmt::Loop { .. }) && stmt.blocks().any(|inner| continues(inner)))
    })
}

impl Op {
    /// Whether it must run even if its result is unused.
    pub fn has_effect(self) -> bool {
        match self {
            Op::Store | Op::Call(_) | Op::Inline(_) => true,
            Op::Intrinsic(intrinsic) => {
                let row = intrinsic.row();
                row.traits.effect || row.traits.ends
            }
            _ => false,
        }
    }

    /// Whether it may change memory, as an intrinsic without an effect can through an `out`
    /// parameter.
    pub fn may_write(self) -> bool {
        matches!(
            self,
            Op::Store | Op::Call(_) | Op::Inline(_) | Op::Intrinsic(_)
        )
    }

    pub fn ends_invocation(self) -> bool {
        matches!(self, Op::Intrinsic(intrinsic) if intrinsic.row().traits.ends)
    }
}
