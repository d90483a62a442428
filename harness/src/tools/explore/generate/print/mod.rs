//! A program as HLSL or as GLSL: its declarations, and the function `Run`.

mod expressions;

use super::program::*;
use crate::model::source::Language;

pub(super) struct Printer<'a> {
    program: &'a Program,
    language: Language,
    /// The stage's builtin inputs, in this language.
    inputs: &'a [&'a str],
    /// The invocations in a workgroup.
    group_size: u32,
    text: String,
    indent: usize,
    loops: usize,
}

pub(super) fn print(
    program: &Program,
    language: Language,
    inputs: &[&str],
    group_size: u32,
) -> String {
    let mut printer = Printer {
        program,
        language,
        inputs,
        group_size,
        text: String::new(),
        indent: 0,
        loops: 0,
    };
    printer.globals();
    for (number, function) in program.functions.iter().enumerate() {
        printer.function(number, function);
    }
    printer.braced("void Run()", |own| {
        program
            .locals
            .iter()
            .for_each(|&local| own.variable("", local));
        own.phases(&program.phases);
    });
    printer.text
}

/// The name of an operation of [`TOTALS`] in HLSL's atomics, in its wave operations, and in GLSL.
const TOTAL_NAMES: [[&str; 3]; 6] = [
    ["Add", "Sum", "Add"],
    ["Xor", "BitXor", "Xor"],
    ["Or", "BitOr", "Or"],
    ["And", "BitAnd", "And"],
    ["Min", "Min", "Min"],
    ["Max", "Max", "Max"],
];

impl Printer<'_> {
    fn either<T>(&self, hlsl: T, glsl: T) -> T {
        match self.language {
            Language::Hlsl => hlsl,
            Language::Glsl => glsl,
        }
    }

    fn line(&mut self, line: &str) {
        self.text += &format!("{}{line}\n", "  ".repeat(self.indent));
    }

    fn nested(&mut self, first: &str, last: &str, inside: impl FnOnce(&mut Self)) {
        self.line(first);
        self.indent += 1;
        inside(self);
        self.indent -= 1;
        self.line(last);
    }

    fn braced(&mut self, heading: &str, inside: impl FnOnce(&mut Self)) {
        self.nested(format!("{heading} {{").trim_start(), "}", inside);
    }

    fn declaration(&self, kind: &Type, name: &str) -> String {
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

    fn variable(&mut self, prefix: &str, variable: usize) {
        let Variable {
            kind, first_values, ..
        } = &self.program.variables[variable];
        let (declaration, value) = (
            self.declaration(kind, &self.name(variable)),
            self.initialiser(kind, &first_values[0]),
        );
        self.line(&format!("{prefix}{declaration} = {value};"));
    }

    fn globals(&mut self) {
        let program = self.program;
        for (number, kind) in program.structs.iter().enumerate() {
            self.nested(&format!("struct S{number} {{"), "};", |own| {
                for (index, member) in kind.parts().iter().enumerate() {
                    let is_row_major =
                        matches!(member, Type::Matrix { .. }) && (number + index) % 2 == 0;
                    let order = own.either(if is_row_major { "row_major " } else { "" }, "");
                    own.line(&format!(
                        "{order}{};",
                        own.declaration(member, &format!("m{index}"))
                    ));
                }
            });
        }
        let [seen, given, constants] =
            [SEEN, GIVEN, CONSTANTS].map(|it| self.declaration(&program.variables[it].kind, ""));
        let [seen, given, constants] = [seen.trim(), given.trim(), constants.trim()];
        let members = program.variables[CONSTANTS].kind.parts();
        let members = members
            .iter()
            .enumerate()
            .map(|(index, it)| self.declaration(it, &format!("m{index}")) + "; ");
        let members: String = members.collect();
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
                    "layout(binding = 1, row_major) readonly buffer Given {{ {given} given[]; }};"
                ),
                format!("layout(binding = 2) uniform Constants {{ {members}}} constants;"),
                "layout(binding = 3) buffer Totals { uint totals[]; };".into(),
            ],
        );
        resources.iter().for_each(|it| self.line(it));
        if program
            .phases
            .iter()
            .any(|it| !matches!(it, Phase::Alone(_)))
        {
            self.line(&format!(
                "{} uint cells[{}];",
                self.either("groupshared", "shared"),
                self.group_size
            ));
        }
        for variable in (0..program.variables.len())
            .filter(|&it| program.variables[it].storage == Storage::Static)
        {
            self.variable(self.either("static ", ""), variable);
        }
    }

    fn function(&mut self, number: usize, function: &Function) {
        let parameter =
            |&it: &usize| self.declaration(&self.program.variables[it].kind, &self.name(it));
        let parameters: Vec<_> = function.parameters.iter().map(parameter).collect();
        let mode = if function.changes_first { "inout " } else { "" };
        self.braced(
            &format!("uint F{number}({mode}{})", parameters.join(", ")),
            |own| {
                function
                    .locals
                    .iter()
                    .for_each(|&local| own.variable("", local));
                own.statements(&function.body);
            },
        );
    }

    fn atomic(&mut self, total: usize, place: &str, value: &str) {
        let [hlsl, _, glsl] = TOTAL_NAMES[total];
        self.line(&format!(
            "{}({place}, {value});",
            self.either(format!("Interlocked{hlsl}"), format!("atomic{glsl}"))
        ));
    }

    fn phases(&mut self, phases: &[Phase]) {
        let (barrier, index) = self.either(
            ("GroupMemoryBarrierWithGroupSync();", "index"),
            ("barrier();", "gl_LocalInvocationIndex"),
        );
        for phase in phases {
            match phase {
                Phase::Alone(statements) => self.statements(statements),
                Phase::Exchange { value, from, to } => {
                    self.line(&format!("cells[{index}] = {};", self.expr(value)));
                    self.line(barrier);
                    self.line(&format!(
                        "{} = cells[{} % {}u];",
                        self.name(*to),
                        self.expr(from),
                        self.group_size
                    ));
                    self.line(barrier);
                }
                Phase::Gather { total, value, to } => {
                    self.line(&format!(
                        "if ({index} == 0u) cells[0] = {}u;",
                        TOTALS[*total].1
                    ));
                    self.line(barrier);
                    self.atomic(*total, "cells[0]", &self.expr(value));
                    self.line(barrier);
                    self.line(&format!("{} = cells[0];", self.name(*to)));
                    self.line(barrier);
                }
                Phase::Wave(form, value) => self.braced("", |own| own.wave(*form, value)),
                Phase::Repeat(turns, phases) => self.braced(
                    &format!("for (uint turn = 0u; turn < {turns}u; turn++)"),
                    |own| own.phases(phases),
                ),
            }
        }
    }

    fn wave(&mut self, form: WaveForm, value: &Expr) {
        let (total, joined) = match form {
            WaveForm::Reduce(total) => (
                total,
                self.either(
                    format!("WaveActive{}(own)", TOTAL_NAMES[total][1]),
                    format!("subgroup{}(own)", TOTAL_NAMES[total][2]),
                ),
            ),
            WaveForm::Prefix => (
                0,
                self.either(
                    "WaveActiveMax(WavePrefixSum(own) + own)",
                    "subgroupMax(subgroupExclusiveAdd(own) + own)",
                )
                .into(),
            ),
            WaveForm::Count => (
                0,
                self.either(
                    "WaveActiveCountBits(own != 0u)",
                    "subgroupBallotBitCount(subgroupBallot(own != 0u))",
                )
                .into(),
            ),
            WaveForm::ReadOwnLane => (
                0,
                self.either(
                    "WaveActiveSum(WaveReadLaneAt(own, WaveGetLaneIndex()))",
                    "subgroupAdd(subgroupShuffle(own, gl_SubgroupInvocationID))",
                )
                .into(),
            ),
        };
        self.line(&format!("uint own = {};", self.expr(value)));
        self.line(&format!("uint joined = {joined};"));
        self.braced(
            self.either("if (WaveIsFirstLane())", "if (subgroupElect())"),
            |own| own.atomic(total, &format!("totals[{total}]"), "joined"),
        );
    }

    fn statements(&mut self, statements: &[Statement]) {
        statements.iter().for_each(|it| self.statement(it));
    }

    fn statement(&mut self, statement: &Statement) {
        let line = match statement {
            Statement::Assign(place, op, value) => format!(
                "{} {}= {};",
                self.place(place),
                op.and_then(expressions::operator).unwrap_or(""),
                self.expr(value)
            ),
            Statement::Copy { to, from } => format!("{} = {};", self.place(to), self.place(from)),
            Statement::Call {
                result,
                function,
                arguments,
            } => {
                let arguments: Vec<_> = arguments.iter().map(|&it| self.name(it)).collect();
                format!(
                    "{} = F{function}({});",
                    self.name(*result),
                    arguments.join(", ")
                )
            }
            Statement::If(condition, then, otherwise) => {
                self.braced(&format!("if ({})", self.expr(condition)), |own| {
                    own.statements(then)
                });
                if !otherwise.is_empty() {
                    self.braced("else", |own| own.statements(otherwise));
                }
                return;
            }
            Statement::Loop(form, turns, body) => return self.repeat(*form, turns, body),
            Statement::Switch(selector, cases) => {
                return self.braced(&format!("switch ({})", self.expr(selector)), |own| {
                    for (index, case) in cases.iter().enumerate() {
                        let label = if index + 1 == cases.len() {
                            "default:".into()
                        } else {
                            format!("case {index}u:")
                        };
                        own.braced(&label, |own| own.statements(case));
                    }
                });
            }
            Statement::Break => "break;".into(),
            Statement::Continue => "continue;".into(),
            Statement::Return(value) => format!("return {};", self.expr(value)),
            Statement::Discard => "discard;".into(),
            Statement::Put(value) => format!("Put({});", self.expr(value)),
            Statement::Atomic(total, value) => {
                return self.atomic(*total, &format!("totals[{total}]"), &self.expr(value));
            }
        };
        self.line(&line);
    }

    fn repeat(&mut self, form: LoopForm, turns: &Expr, body: &[Statement]) {
        let (counter, end) = (format!("i{}", self.loops), format!("n{}", self.loops));
        let (start, test) = (
            format!("uint {counter} = 0u, {end} = {};", self.expr(turns)),
            format!("{counter} < {end}"),
        );
        let counted_body = |own: &mut Self| {
            own.line(&format!("{counter}++;"));
            own.statements(body);
        };
        self.loops += 1;
        match form {
            LoopForm::For => self.braced(&format!("for ({start} {test}; {counter}++)"), |own| {
                own.statements(body)
            }),
            _ => self.braced("", |own| {
                own.line(&start);
                match form {
                    LoopForm::While => own.braced(&format!("while ({test})"), counted_body),
                    _ => own.nested("do {", &format!("}} while ({test});"), counted_body),
                }
            }),
        }
        self.loops -= 1;
    }
}
