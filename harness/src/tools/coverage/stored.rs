//! `coverage.json`, as users have it stored.
//!
//! These types mirror those of [`super::matrix`], which says what each field means. One set of
//! types reads every version: a new field has a default, and raises [`VERSION`].

use super::matrix;
use crate::support::stored::{convert_all, same_variants};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;

pub(crate) const VERSION: u32 = 2;

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct File {
    version: u32,
    devices: Vec<DeviceCoverage>,
}

impl From<matrix::Matrix> for File {
    fn from(matrix: matrix::Matrix) -> Self {
        Self {
            version: VERSION,
            devices: convert_all(matrix.devices),
        }
    }
}

impl From<File> for matrix::Matrix {
    fn from(file: File) -> Self {
        Self::new(convert_all(file.devices))
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct DeviceCoverage {
    device: String,
    compiler: String,
    #[serde(default)]
    is_reference: bool,
    #[serde(default)]
    date: Option<String>,
    cells: Vec<CellCoverage>,
    /// Each has its mode as `builtin`, and an empty `direction`.
    #[serde(default)]
    modes: Vec<CellCoverage>,
}

impl From<matrix::DeviceCoverage> for DeviceCoverage {
    fn from(coverage: matrix::DeviceCoverage) -> Self {
        let (modes, builtins): (Vec<_>, _) =
            coverage.cells.into_iter().partition(|it| it.is_mode());
        Self {
            device: coverage.device,
            compiler: coverage.compiler,
            is_reference: coverage.is_reference,
            date: coverage.date,
            cells: convert_all(builtins),
            modes: convert_all(modes),
        }
    }
}

impl From<DeviceCoverage> for matrix::DeviceCoverage {
    fn from(coverage: DeviceCoverage) -> Self {
        Self {
            device: coverage.device,
            compiler: coverage.compiler,
            is_reference: coverage.is_reference,
            date: coverage.date,
            cells: coverage
                .cells
                .into_iter()
                .chain(coverage.modes)
                .map(Into::into)
                .collect(),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct CellCoverage {
    builtin: String,
    stage: String,
    direction: String,
    state: State,
    has_one_value: bool,
    is_expected: bool,
    #[serde(default)]
    cases: Vec<String>,
    caught: Vec<String>,
    #[serde(default)]
    caught_by: BTreeMap<String, String>,
    omitted: Vec<Remark>,
    remarks: Vec<Remark>,
}

impl From<matrix::CellCoverage> for CellCoverage {
    fn from(cell: matrix::CellCoverage) -> Self {
        Self {
            builtin: cell.subject,
            stage: cell.stage,
            direction: cell.direction,
            state: cell.state.into(),
            has_one_value: cell.has_one_value,
            is_expected: cell.is_expected,
            cases: cell.cases,
            caught: cell.caught,
            caught_by: cell.caught_by,
            omitted: convert_all(cell.omitted),
            remarks: convert_all(cell.remarks),
        }
    }
}

impl From<CellCoverage> for matrix::CellCoverage {
    fn from(cell: CellCoverage) -> Self {
        Self {
            subject: cell.builtin,
            stage: cell.stage,
            direction: cell.direction,
            state: cell.state.into(),
            has_one_value: cell.has_one_value,
            is_expected: cell.is_expected,
            cases: cell.cases,
            caught: cell.caught,
            caught_by: cell.caught_by,
            omitted: convert_all(cell.omitted),
            remarks: convert_all(cell.remarks),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Remark {
    subject: String,
    why: String,
}

impl From<matrix::Remark> for Remark {
    fn from(remark: matrix::Remark) -> Self {
        Self {
            subject: remark.subject,
            why: remark.why,
        }
    }
}

impl From<Remark> for matrix::Remark {
    fn from(remark: Remark) -> Self {
        Self {
            subject: remark.subject,
            why: remark.why,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub(crate) enum State {
    Proven,
    Failing,
    Exercised,
    Unsupported,
    Untested,
    Unobservable,
}

same_variants!(State, matrix::State: Proven, Failing, Exercised, Unsupported, Untested, Unobservable);
