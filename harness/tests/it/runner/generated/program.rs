//! Random pixel shaders with no undefined behaviour: every value is a `uint`, every variable is
//! initialised, indices are masked, loops are counted, and only statements have effects.

use fastrand::Rng;

/// A function sees the statics, then its own variables. Each holds four values.
pub const STATICS: usize = 2;
pub const VARIABLES: usize = STATICS + SHAPES.len();

/// The declaration of a variable, and how its component `#` is spelt when the index is constant,
/// and when it is not.
const SHAPES: [(&str, [&str; 4], Option<&str>); 4] = [
    ("uint4 @", [".x", ".g", "[2]", ".wz.x"], Some("[#]")),
    ("uint @[4]", ["[0]", "[1]", "[2]", "[3]"], Some("[#]")),
    ("Mixed @", [".a.x", ".a.y", ".b[0]", ".b[1]"], None),
    (
        "uint @[2][2]",
        ["[0][0]", "[0][1]", "[1][0]", "[1][1]"],
        Some("[(#) >> 1][(#) & 1u]"),
    ),
];

pub const OPERATORS: [&str; 14] = [
    "+", "-", "*", "&", "|", "^", "<<", ">>", "/", "%", "<", "==", "&&", "||",
];

pub enum Place {
    Fixed(usize, usize),
    Indexed(usize, Box<Expr>),
    /// The function's `inout` parameter.
    Carried,
    /// The builtin output FragDepth, in 1024ths.
    Depth,
}

pub enum Expr {
    Literal(u32),
    /// From the builtin input FragCoord.
    Column,
    /// The counter of the loop at that depth.
    Counter(usize),
    Read(Place),
    Binary(&'static str, Box<[Expr; 2]>),
    Choose(Box<[Expr; 3]>),
}

pub enum Stmt {
    Assign(Place, Option<&'static str>, Expr),
    /// Copies one whole variable to another, by a flat conversion.
    Copy(usize, usize),
    /// The result's place, the function, its argument, and a component of a local as its `inout`
    /// argument.
    Call(Place, usize, Expr, (usize, usize)),
    If(Expr, Vec<Stmt>, Vec<Stmt>),
    /// A loop's number of iterations, whether its test comes last, and its body.
    Loop(u32, bool, Vec<Stmt>),
    /// A switch on the low two bits, whose last case is `default`.
    Switch(Expr, Vec<Vec<Stmt>>),
    Break,
    Continue,
    Return(Expr),
}

/// Each function calls only earlier ones, and the entry point calls the last.
pub struct Program(pub Vec<Vec<Stmt>>);

#[derive(Clone, Copy, Default)]
struct Position {
    function: usize,
    depth: usize,
    loops: usize,
    can_break: bool,
}

fn shape(variable: usize) -> usize {
    variable % SHAPES.len()
}

impl Program {
    pub fn random(seed: u64) -> Program {
        let rng = &mut Rng::with_seed(seed);
        Program(
            (0..rng.usize(1..=3))
                .map(|function| {
                    block(
                        rng,
                        Position {
                            function,
                            ..Position::default()
                        },
                    )
                })
                .collect(),
        )
    }
}

fn block(rng: &mut Rng, at: Position) -> Vec<Stmt> {
    let count = if at.depth == 0 {
        rng.usize(4..9)
    } else {
        rng.usize(0..4)
    };
    let mut block: Vec<_> = (0..count)
        .map(|_| {
            statement(
                rng,
                Position {
                    depth: at.depth + 1,
                    ..at
                },
            )
        })
        .collect();
    match rng.u8(0..10) {
        0 | 1 if at.can_break => block.push(Stmt::Break),
        2 if at.loops > 0 => block.push(Stmt::Continue),
        3 if at.depth > 1 => block.push(Stmt::Return(expr(rng, at, 1))),
        _ => {}
    }
    block
}

fn statement(rng: &mut Rng, at: Position) -> Stmt {
    match rng.u8(0..if at.depth < 4 { 12 } else { 7 }) {
        0 => Stmt::Copy(rng.usize(..VARIABLES), rng.usize(..VARIABLES)),
        1 | 2 if at.function > 0 => {
            let target = Place::Fixed(rng.usize(..VARIABLES), rng.usize(..4));
            Stmt::Call(
                target,
                rng.usize(..at.function),
                expr(rng, at, 1),
                (rng.usize(STATICS..VARIABLES), rng.usize(..4)),
            )
        }
        7 | 8 => Stmt::If(expr(rng, at, 2), block(rng, at), block(rng, at)),
        9 | 10 => Stmt::Loop(
            rng.u32(1..4),
            rng.bool(),
            block(
                rng,
                Position {
                    loops: at.loops + 1,
                    can_break: true,
                    ..at
                },
            ),
        ),
        11 => Stmt::Switch(
            expr(rng, at, 1),
            (0..rng.usize(1..4))
                .map(|_| {
                    block(
                        rng,
                        Position {
                            can_break: true,
                            ..at
                        },
                    )
                })
                .collect(),
        ),
        _ => Stmt::Assign(
            place(rng, at, 1),
            rng.choice([None, None, Some("+"), Some("^")]).flatten(),
            expr(rng, at, 2),
        ),
    }
}

fn place(rng: &mut Rng, at: Position, depth: u32) -> Place {
    match (rng.u8(0..8), rng.usize(..VARIABLES)) {
        (0, _) => Place::Depth,
        (1, _) => Place::Carried,
        (2, variable) if depth > 0 && SHAPES[shape(variable)].2.is_some() => {
            Place::Indexed(variable, expr(rng, at, 0).into())
        }
        (_, variable) => Place::Fixed(variable, rng.usize(..4)),
    }
}

fn expr(rng: &mut Rng, at: Position, depth: u32) -> Expr {
    match rng.u8(0..if depth == 0 { 7 } else { 16 }) {
        0 => Expr::Literal(rng.u32(..) >> rng.u32(..32)),
        1 => Expr::Column,
        2 if at.loops > 0 => Expr::Counter(rng.usize(..at.loops)),
        2..7 => Expr::Read(place(rng, at, depth)),
        7 => Expr::Choose([(); 3].map(|()| expr(rng, at, depth - 1)).into()),
        _ => Expr::Binary(
            OPERATORS[rng.usize(..OPERATORS.len())],
            [(); 2].map(|()| expr(rng, at, depth - 1)).into(),
        ),
    }
}

impl std::fmt::Display for Place {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Place::Fixed(variable, index) => {
                write!(f, "v{variable}{}", SHAPES[shape(*variable)].1[*index])
            }
            Place::Indexed(variable, index) => {
                write!(
                    f,
                    "v{variable}{}",
                    SHAPES[shape(*variable)]
                        .2
                        .unwrap()
                        .replace('#', &format!("{index} & 3u"))
                )
            }
            Place::Carried => f.write_str("carried"),
            Place::Depth => f.write_str("uint(depth * 1024.0)"),
        }
    }
}

impl std::fmt::Display for Expr {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Expr::Literal(value) => write!(f, "{value}u"),
            Expr::Column => f.write_str("uint(window.x)"),
            Expr::Counter(depth) => write!(f, "i{depth}"),
            Expr::Read(place) => place.fmt(f),
            Expr::Binary(op @ ("/" | "%"), operands) => {
                write!(f, "({} {op} ({} | 1u))", operands[0], operands[1])
            }
            Expr::Binary(op, operands) => write!(f, "uint({} {op} {})", operands[0], operands[1]),
            Expr::Choose(operands) => {
                write!(f, "({} ? {} : {})", operands[0], operands[1], operands[2])
            }
        }
    }
}

fn write_block(block: &[Stmt], loops: usize) -> String {
    let nested = |block: &[Stmt]| write_block(block, loops);
    let lines = block.iter().map(|stmt| match stmt {
        Stmt::Assign(Place::Depth, None, value) => format!("depth = ({value} & 1023u) / 1024.0;"),
        Stmt::Assign(Place::Depth, Some(op), value) => {
            format!(
                "depth = (({} {op} {value}) & 1023u) / 1024.0;",
                Place::Depth
            )
        }
        Stmt::Assign(place, op, value) => format!("{place} {}= {value};", op.unwrap_or("")),
        Stmt::Copy(to, from) => format!(
            "v{to} = ({})v{from};",
            SHAPES[shape(*to)].0.replace(" @", "")
        ),
        Stmt::Call(target, function, argument, (variable, index)) => {
            format!(
                "{target} = f{function}({argument}, {});",
                Place::Fixed(*variable, *index)
            )
        }
        Stmt::If(test, yes, no) => format!("if ({test} & 1u) {} else {}", nested(yes), nested(no)),
        Stmt::Loop(count, false, body) => {
            format!(
                "for (uint i{loops} = 0; i{loops} < {count}; ++i{loops}) {}",
                write_block(body, loops + 1)
            )
        }
        Stmt::Loop(count, true, body) => {
            format!(
                "{{ uint i{loops} = 0; do {} while (++i{loops} < {count}); }}",
                write_block(body, loops + 1)
            )
        }
        Stmt::Switch(selector, cases) => {
            let label = |index| {
                if index + 1 == cases.len() {
                    "default".to_owned()
                } else {
                    format!("case {index}")
                }
            };
            let cases: String = cases
                .iter()
                .enumerate()
                .map(|(index, body)| format!("{}: {}\n", label(index), nested(body)))
                .collect();
            format!("switch ({selector} & 3u) {{\n{cases}}}")
        }
        Stmt::Break => "break;".into(),
        Stmt::Continue => "continue;".into(),
        Stmt::Return(value) => format!("return {value};"),
    });
    format!(
        "{{\n{}}}",
        lines.map(|line| line + "\n").collect::<String>()
    )
}

/// Folds every value of those variables into one, so that a wrong one shows.
fn digest(variables: std::ops::Range<usize>) -> String {
    let places =
        variables.flat_map(|variable| (0..4).map(move |index| Place::Fixed(variable, index)));
    places.fold("0u".to_owned(), |all, place| {
        format!("({all} * 31u + {place})")
    })
}

impl std::fmt::Display for Program {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        let declare = |variable: usize| {
            SHAPES[shape(variable)]
                .0
                .replace('@', &format!("v{variable}"))
        };
        writeln!(
            f,
            "[[vk::ext_builtin_input(15)]] static const float4 window;\n[[vk::ext_builtin_output(22)]] static float depth;"
        )?;
        writeln!(f, "struct Mixed {{ uint2 a; uint b[2]; }};")?;
        (0..STATICS).try_for_each(|variable| {
            writeln!(f, "static {} = {{1, 2, 3, 4}};", declare(variable))
        })?;
        for (index, body) in self.0.iter().enumerate() {
            writeln!(f, "uint f{index}(uint given, inout uint carried) {{")?;
            (STATICS..VARIABLES).try_for_each(|variable| {
                writeln!(
                    f,
                    "{} = {{given, {variable}, carried, 7}};",
                    declare(variable)
                )
            })?;
            writeln!(
                f,
                "{}\nreturn {};\n}}",
                write_block(body, 0),
                digest(STATICS..VARIABLES)
            )?;
        }
        writeln!(
            f,
            "uint4 main() : SV_Target {{\ndepth = 0;\nuint carried = 5;\nuint result = f{}(uint(window.x), carried);",
            self.0.len() - 1
        )?;
        writeln!(
            f,
            "return uint4(result, carried, {}, {});\n}}",
            digest(0..STATICS),
            Place::Depth
        )
    }
}
