//! Function bodies.

use super::Writer;
use super::declarations::literal;
use super::interface::{Holder, InterfaceStruct};
use crate::diagnostic::Result;
use crate::ir::{self, Block, Function, Hint, Stmt, Type, Value};
use rustc_hash::FxHashMap;

/// The function being written.
#[derive(Default)]
pub struct Body {
    pub values: FxHashMap<Value, String>,
    pub variables: String,
    text: String,
    depth: usize,
    /// What a plain `return` returns: an entry point's output struct.
    returned: String,
}

impl Writer<'_> {
    pub(super) fn line(&mut self, text: &str) {
        self.body
            .text
            .extend(std::iter::repeat_n("    ", self.body.depth).chain([text, "\n"]));
    }

    pub(super) fn helper(
        &mut self,
        function: &Function,
        name: &str,
        needs_structs: bool,
    ) -> Result<String> {
        self.body = Body::default();
        let mut parameters = Vec::new();
        for (index, parameter) in function.parameters.iter_enumerated() {
            let name = self.names.claim(&parameter.name);
            parameters.push(match self.module.as_pointer(parameter.ty) {
                Some((_, pointee)) => format!("inout {}", self.declaration(pointee, &name)?),
                None => self.declaration(parameter.ty, &name)?,
            });
            self.body.values.insert(Value::Parameter(index), name);
        }
        if needs_structs {
            parameters.extend(self.plain_parameter(Holder::Input));
            parameters.extend(
                self.plain_parameter(Holder::Output)
                    .map(|output| format!("inout {output}")),
            );
        }
        let header = format!(
            "{} {name}({})",
            self.type_name(function.result)?,
            parameters.join(", ")
        );
        self.function(function, &function.body, &header)
    }

    /// `{}` in `header` stands for the return type.
    pub(super) fn entry_function(
        &mut self,
        function: &Function,
        block: &Block,
        header: &str,
        returns: Option<Holder>,
    ) -> Result<String> {
        self.body = Body::default();
        let holder = &self.interface.structs[returns.unwrap_or(Holder::Output) as usize];
        let (ty, variable) = (
            &holder.type_name,
            self.interface
                .own_point
                .as_ref()
                .unwrap_or(&holder.variable),
        );
        if !holder.members.is_empty() || returns.is_none() {
            self.body.variables = format!("    {ty} {variable} = ({ty})0;\n");
        }
        if !self.interface.loose_inputs.is_empty() {
            let InterfaceStruct {
                type_name,
                variable,
                ..
            } = &self.interface.structs[Holder::Input as usize];
            self.body.variables += &format!("    {type_name} {variable} = ({type_name})0;\n");
            for input in self.interface.loose_inputs(returns) {
                self.body.variables +=
                    &format!("    {variable}.{} = {};\n", input.member, input.parameter);
            }
        }
        let is_returned = returns.is_some() && !holder.members.is_empty();
        self.body.returned = if is_returned {
            format!(" {variable}")
        } else {
            String::new()
        };
        let header = header.replacen("{}", if is_returned { ty } else { "void" }, 1);
        self.function(function, block, &header)
    }

    fn function(&mut self, function: &Function, block: &Block, header: &str) -> Result<String> {
        self.block(function, block)?;
        let returns_a_value =
            !self.body.returned.is_empty() || *self.module.ty(function.result) != Type::Void;
        if returns_a_value && !ir::leaves(block) {
            self.block(function, &Block::from([Stmt::Unreachable]))?;
        }
        Ok(format!(
            "\n{header} {{\n{}{}}}\n",
            self.body.variables, self.body.text
        ))
    }

    fn block(&mut self, function: &Function, block: &Block) -> Result<()> {
        self.body.depth += 1;
        block
            .iter()
            .try_for_each(|stmt| self.statement(function, stmt))?;
        self.body.depth -= 1;
        Ok(())
    }

    fn statement(&mut self, function: &Function, stmt: &Stmt) -> Result<()> {
        let attribute = |hint: &Hint, [straighten, keep]: [&'static str; 2]| match hint {
            Hint::None => "",
            Hint::Straighten => straighten,
            Hint::Keep => keep,
        };
        let last_line = match stmt {
            Stmt::Inst(id) => return self.instruction(function, *id),
            Stmt::If {
                test,
                yes,
                no,
                hint,
            } => {
                let (test, negation) = (
                    self.value(function, *test)?,
                    if yes.is_empty() { "!" } else { "" },
                );
                self.line(&format!(
                    "{}if ({negation}{test}) {{",
                    attribute(hint, ["[flatten] ", "[branch] "])
                ));
                self.block(function, yes)?;
                if !yes.is_empty() && !no.is_empty() {
                    self.line("} else {");
                }
                self.block(function, no).map(|()| "}".into())?
            }
            // Without a bound in its header, `[unroll]` would be refused.
            Stmt::Loop {
                body,
                continuing,
                until,
                hint,
            } => self.repetition(
                function,
                body,
                continuing,
                *until,
                attribute(hint, ["", "[loop] "]),
            )?,
            Stmt::Switch {
                selector, cases, ..
            } => {
                let scalar = self
                    .module
                    .as_vector(self.module.type_of(function, *selector))
                    .map_or(crate::scalar::Scalar::U32, |found| found.0);
                let selector = self.value(function, *selector)?;
                self.line(&format!("switch ({selector}) {{"));
                for (position, case) in cases.iter().enumerate() {
                    let labels = case.labels.iter().map(|label| {
                        label.map_or("default: ".into(), |bits| {
                            format!("case {}: ", literal(scalar, bits))
                        })
                    });
                    self.line(&format!("{}{{", labels.collect::<String>()));
                    self.block(function, &case.body)?;
                    if position + 1 == cases.len() && !ir::leaves(&case.body) {
                        self.line("    break;");
                    }
                    self.line("}");
                }
                "}".into()
            }
            Stmt::Break => "break;".into(),
            Stmt::Continue => "continue;".into(),
            Stmt::Return(Some(value)) => format!("return {};", self.value(function, *value)?),
            Stmt::Return(None) | Stmt::Unreachable
                if *self.module.ty(function.result) == Type::Void =>
            {
                format!("return{};", self.body.returned)
            }
            Stmt::Return(None) | Stmt::Unreachable => {
                let name = self.names.claim("unused");
                format!(
                    "{} = {}; return {name};",
                    self.declaration(function.result, &name)?,
                    self.initialiser(function.result, None)?
                )
            }
        };
        self.line(&last_line);
        Ok(())
    }

    /// `continue` must run the continuing block, which is then moved to the top and skipped the
    /// first time.
    fn repetition(
        &mut self,
        function: &Function,
        body: &Block,
        continuing: &Block,
        until: Option<Value>,
        attribute: &str,
    ) -> Result<String> {
        let mut continuing = continuing.clone();
        continuing.extend(until.map(|test| Stmt::break_if(test, Hint::None)));
        if !ir::continues(body) || continuing.is_empty() {
            self.line(&format!("{attribute}while (true) {{"));
            self.block(function, body)?;
            return self.block(function, &continuing).map(|()| "}".into());
        }
        let again = self.names.claim("again");
        self.line(&format!(
            "{attribute}for (bool {again} = false; ; {again} = true) {{"
        ));
        self.body.depth += 1;
        self.line(&format!("if ({again}) {{"));
        self.block(function, &continuing)?;
        self.line("}");
        self.body.depth -= 1;
        self.block(function, body).map(|()| "}".into())
    }
}
