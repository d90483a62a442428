//! Types, variables and buffers as text.

use super::Printer;
use crate::tools::explore::generate::program::*;

impl Printer<'_> {
    pub(super) fn declaration(&self, kind: &Type, name: &str) -> String {
        match kind {
            Type::Vector(scalar, width) => format!("{} {name}", self.vector_name(*scalar, *width)),
            Type::Matrix { rows, columns } => {
                format!("{}{rows}x{columns} {name}", self.either("float", "mat"))
            }
            Type::Array(element, count) => self.declaration(element, &format!("{name}[{count}]")),
            Type::Struct(number, _) => format!("S{number} {name}"),
        }
    }

    fn initialiser(&self, kind: &Type, values: &[i128]) -> String {
        if let Type::Vector(scalar, _) = kind {
            return self.literal(*scalar, values);
        }
        let parts: Vec<_> = kind
            .split(values)
            .iter()
            .map(|(part, own)| self.initialiser(part, own))
            .collect();
        format!("{{ {} }}", parts.join(", "))
    }

    pub(super) fn variable(&mut self, prefix: &str, variable: usize) {
        let Variable {
            kind, first_values, ..
        } = &self.program.variables[variable];
        let (declaration, value) = (
            self.declaration(kind, &self.name(variable)),
            self.initialiser(kind, &first_values[0]),
        );
        self.line(&format!("{prefix}{declaration} = {value};"));
    }

    pub(super) fn globals(&mut self) {
        let program = self.program;
        for (number, kind) in program.structs.iter().enumerate() {
            self.nested(&format!("struct S{number} {{"), "};", |own| {
                for (index, member) in kind.parts().iter().enumerate() {
                    let order = own.either(own.matrix_order(number, index, member), "");
                    own.line(&format!(
                        "{order}{};",
                        own.declaration(member, &format!("m{index}"))
                    ));
                }
            });
        }
        self.buffers();
        self.values();
        if program
            .phases
            .iter()
            .any(|it| !matches!(it, Phase::Alone(_)))
        {
            let storage = self.either("groupshared", "shared");
            self.line(&format!("{storage} uint cells[{}];", self.group_size));
        }
        // The stage's own code reads the sum.
        let statics = program.used_in(Storage::Static).into_iter();
        for variable in [SUM].into_iter().chain(statics.filter(|&it| it != SUM)) {
            self.variable(self.either("static ", ""), variable);
        }
    }

    /// What HLSL writes before the member `index` of the struct `number`.
    fn matrix_order(&self, number: usize, index: usize, member: &Type) -> &'static str {
        let packing = self.program.packing.as_ref();
        match (member, packing.filter(|it| it.structs.contains(&number))) {
            (Type::Array(element, _), Some(_)) => self.matrix_order(number, index, element),
            (Type::Matrix { .. }, Some(packing)) if packing.is_by_rows => "row_major ",
            (Type::Matrix { .. }, Some(_)) => "column_major ",
            (Type::Matrix { .. }, None) if (number + index).is_multiple_of(2) => "row_major ",
            _ => "",
        }
    }

    fn buffers(&mut self) {
        let program = self.program;
        let [seen, given, constants] =
            [SEEN, GIVEN, CONSTANTS].map(|it| self.declaration(&program.variables[it].kind, ""));
        let [seen, given, constants] = [seen.trim(), given.trim(), constants.trim()];
        let members = program.variables[CONSTANTS].kind.parts();
        let members = members.iter().enumerate();
        let members: String = members
            .map(|(index, it)| self.declaration(it, &format!("m{index}")) + "; ")
            .collect();
        // What HLSL calls a row, GLSL calls a column.
        let is_by_rows = program.packing.as_ref().is_some_and(|it| it.is_by_rows);
        let order = if is_by_rows {
            "column_major"
        } else {
            "row_major"
        };
        let resources = self.either(
            [
                format!("[[vk::binding(0)]] RWStructuredBuffer<{seen}> seen;"),
                format!("[[vk::binding(1)]] StructuredBuffer<{given}> given;"),
                format!("[[vk::binding(2)]] ConstantBuffer<{constants}> constants;"),
                "[[vk::binding(3)]] RWStructuredBuffer<uint> totals;".into(),
            ],
            [
                format!("layout(binding = 0) buffer Seen {{ {seen} seen[]; }};"),
                format!(
                    "layout(binding = 1, {order}) readonly buffer Given {{ {given} given[]; }};"
                ),
                format!("layout(binding = 2) uniform Constants {{ {members}}} constants;"),
                "layout(binding = 3) buffer Totals { uint totals[]; };".into(),
            ],
        );
        resources.iter().for_each(|it| self.line(it));
    }

    fn values(&mut self) {
        let (program, members) = (self.program, self.program.values());
        if members.is_empty() {
            return;
        }
        self.nested("struct Value {", "};", |own| {
            for member in members {
                let declaration =
                    own.declaration(&program.variables[member].kind, &format!("v{member}"));
                own.line(&format!("{declaration};"));
            }
        });
        self.line(self.either(
            "[[vk::binding(6)]] RWStructuredBuffer<Value> values;",
            "layout(binding = 6) buffer Values { Value values[]; };",
        ));
    }
}
