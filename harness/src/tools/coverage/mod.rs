//! Which builtins and modes the cases really check. A `proves` line is only a claim: a cell is
//! proven when every mutant of it makes a readback differ from its golden.

mod matrix;
mod mutate;
mod prove;
mod render;
pub(crate) mod stored;

pub(crate) use matrix::{DeviceCoverage, Matrix, State};
pub(crate) use prove::Prover;
pub(crate) use render::{print, write_all};
