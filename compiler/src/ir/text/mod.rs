//! The IR as text, which round-trips. `docs/ir.md` describes it.

mod functions;
mod print;
mod read;

pub use print::print;
pub use read::read;

use super::{Hint, Inlining, Op};
use crate::scalar::{BinaryOp, Scalar, UnaryOp};

/// The latest version of the text. A file states its own in its first line, and is printed as
/// version 1 unless it has a `promoted` function.
const VERSION: u32 = 2;

const HINTS: [(&str, Hint); 2] = [("straighten", Hint::Straighten), ("keep", Hint::Keep)];
const INLININGS: [(&str, Inlining); 2] = [
    ("always_inline", Inlining::Always),
    ("no_inline", Inlining::OnlyToLegalise),
];

fn scalar_name(scalar: Scalar) -> String {
    format!("{scalar:?}").to_lowercase()
}

/// The operations that have nothing but their name before their arguments.
fn plain_ops() -> impl Iterator<Item = (&'static str, Op)> {
    let binary = [
        "add", "sub", "mul", "div", "rem", "shl", "shr", "and", "or", "xor", "eq", "ne", "lt",
        "le", "gt", "ge",
    ];
    let others = [
        ("load", Op::Load),
        ("store", Op::Store),
        ("access", Op::Access),
        ("construct", Op::Construct),
        ("neg", Op::Unary(UnaryOp::Neg)),
        ("not", Op::Unary(UnaryOp::Not)),
        ("convert", Op::Convert),
        ("bitcast", Op::Bitcast),
        ("select", Op::Select),
        ("handle", Op::Handle),
        ("handle_at", Op::HandleAt),
        ("handle_index", Op::HandleIndex),
        ("resolve", Op::Resolve),
        ("resolve_counter", Op::ResolveCounter),
    ];
    others
        .into_iter()
        .chain(binary.into_iter().zip(BinaryOp::ALL.map(Op::Binary)))
}
