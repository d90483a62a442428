//! Reads functions.

use super::read::{Named, Reader};
use super::{HINTS, INLININGS, plain_ops};
use crate::diagnostic::Result;
use crate::intrinsics::Intrinsic;
use crate::ir::*;
use crate::limits;

impl<'a> Reader<'a, '_> {
    pub(super) fn function(&mut self) -> Result<()> {
        let (span, label, name) = (self.token.span, self.new_name()?, self.string()?);
        let mut function = Function::new(&name, self.module.void(), span);
        let mut own_names = self.list("(", ")", |this| {
            let label = this.new_name()?;
            this.names.insert(
                label,
                Named::Value(Value::Parameter(function.parameters.next_key())),
            );
            function.parameters.push(Variable {
                name: this.string()?,
                ty: this.ty()?,
            });
            Ok(label)
        })?;
        function.result = self.ty()?;
        function.inlining = self.keyword(&INLININGS);
        function.is_promoted = self.eat("promoted");
        function.decorations = self.decorations()?;
        self.expect("{")?;
        while self.eat("local") {
            let (label, name, ty) = (self.new_name()?, self.string()?, self.ty()?);
            self.names.insert(
                label,
                Named::Value(function.add_local(&mut self.module, &name, ty)),
            );
            own_names.push(label);
        }
        function.body = self.statements(&mut function, &mut own_names)?;
        self.expect("}")?;
        for name in own_names {
            self.names.remove(name);
        }
        self.names
            .insert(label, Named::Function(self.module.functions.next_key()));
        self.module.functions.push(function);
        Ok(())
    }

    fn keyword<T: Copy + Default>(&mut self, table: &[(&str, T)]) -> T {
        table
            .iter()
            .find(|row| self.eat(row.0))
            .map_or(T::default(), |row| row.1)
    }

    fn value(&mut self) -> Result<Value> {
        match self.names.get(self.token.text) {
            Some(&Named::Value(value)) => {
                self.next();
                Ok(value)
            }
            _ => self.constant().map(Value::Constant),
        }
    }

    fn statements(&mut self, function: &mut Function, names: &mut Vec<&'a str>) -> Result<Block> {
        let mut block = Block::new();
        while !matches!(self.token.text, "}" | "until") {
            if leaves(&block) {
                return Err(self.expected("`}`, since nothing can follow a jump"));
            }
            block.push(self.nested(limits::INLINED_NESTING, |this| {
                this.statement(function, names)
            })?);
        }
        Ok(block)
    }

    fn block(&mut self, function: &mut Function, names: &mut Vec<&'a str>) -> Result<Block> {
        self.expect("{")?;
        let block = self.statements(function, names)?;
        self.expect("}").map(|()| block)
    }

    fn statement(&mut self, function: &mut Function, names: &mut Vec<&'a str>) -> Result<Stmt> {
        Ok(if self.eat("if") {
            let (test, hint, yes) = (
                self.value()?,
                self.keyword(&HINTS),
                self.block(function, names)?,
            );
            Stmt::If {
                test,
                hint,
                yes,
                no: if self.eat("else") {
                    self.block(function, names)?
                } else {
                    Block::new()
                },
            }
        } else if self.eat("loop") {
            let (hint, body) = (self.keyword(&HINTS), self.block(function, names)?);
            self.expect("continuing")?;
            self.expect("{")?;
            let (continuing, until) = (
                self.statements(function, names)?,
                self.eat("until").then(|| self.value()).transpose()?,
            );
            self.expect("}").map(|()| Stmt::Loop {
                body,
                continuing,
                until,
                hint,
            })?
        } else if self.eat("switch") {
            let (selector, hint, mut cases) = (self.value()?, self.keyword(&HINTS), Vec::new());
            self.expect("{")?;
            while !self.eat("}") {
                let labels = self.list("case", "{", |this| {
                    if this.eat("default") {
                        Ok(None)
                    } else {
                        this.parsed("a number").map(Some)
                    }
                })?;
                cases.push(Case {
                    labels,
                    body: self.statements(function, names)?,
                });
                self.expect("}")?;
            }
            Stmt::Switch {
                selector,
                cases: cases.into(),
                hint,
            }
        } else if self.eat("return") {
            Stmt::Return((!self.token.is("}")).then(|| self.value()).transpose()?)
        } else if let Some((_, jump)) = [
            ("break", Stmt::Break),
            ("continue", Stmt::Continue),
            ("unreachable", Stmt::Unreachable),
        ]
        .into_iter()
        .find(|row| self.eat(row.0))
        {
            jump
        } else {
            self.instruction(function, names)?
        })
    }

    fn instruction(&mut self, function: &mut Function, names: &mut Vec<&'a str>) -> Result<Stmt> {
        let span = self.token.span;
        let is_op = matches!(self.token.text, "store" | "call" | "intrinsic" | "inline");
        let (label, ty) = if is_op {
            (None, self.module.void())
        } else {
            (Some(self.new_name()?), self.ty()?)
        };
        if !is_op {
            self.expect("=")?;
        }
        let (op, arguments) = (self.op()?, self.list("(", ")", Self::value)?);
        let id = function.add(Inst::new(op, ty, &arguments, span));
        self.names
            .extend(label.map(|label| (label, Named::Value(Value::Inst(id)))));
        names.extend(label);
        Ok(Stmt::Inst(id))
    }

    fn op(&mut self) -> Result<Op> {
        Ok(if self.eat("extract") {
            Op::Extract(self.number()?)
        } else if self.eat("shuffle") {
            self.word("up to four of x, y, z and w", |_, letters| {
                let mut components = [0; 4];
                for (position, letter) in letters.chars().enumerate() {
                    *components.get_mut(position)? = "xyzw".find(letter)? as u8;
                }
                Some(Op::Shuffle(components))
            })?
        } else if self.eat("call") {
            Op::Call(self.function_name()?)
        } else if self.eat("intrinsic") {
            Op::Intrinsic(self.word("the number of an intrinsic", |_, text| {
                Intrinsic::from_number(text.parse().ok()?)
            })?)
        } else if self.eat("inline") {
            let (opcode, set, text, mut literals) = (
                self.number()?,
                self.string()?,
                self.eat("text").then(|| self.string()).transpose()?,
                Vec::new(),
            );
            while self.eat("literal") {
                literals.push(self.number()?);
            }
            let instruction = InlineInstruction {
                opcode,
                set,
                text,
                literals,
                decorations: self.decorations()?,
            };
            Op::Inline(self.module.instructions.intern(instruction))
        } else {
            self.word("an operation", |_, text| {
                plain_ops().find(|row| row.0 == text)
            })?
            .1
        })
    }
}
