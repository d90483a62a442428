//! The results for each device, and their merger into one matrix.

use super::stored;
use crate::model::case::Cell;
use crate::model::modes::ModeCell;
use crate::support::stored::check_json_version;
use anyhow::{Context, bail};
use hlslc::builtins::{Builtin, Direction, Stage};
use serde::Serialize;
use std::collections::BTreeMap;
use std::path::Path;

pub(super) const FILE_NAME: &str = "coverage.json";

/// Over several devices, a cell has the first of these that it has on any.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, strum::Display)]
#[serde(rename_all = "lowercase")]
#[strum(serialize_all = "lowercase")]
pub(crate) enum State {
    /// Its cases pass, and a readback catches each mutant.
    Proven,
    Failing,
    /// A mode whose cases pass, and for which the device can run no mutant.
    Unobservable,
    /// Its cases pass, and some mutant is not caught.
    Exercised,
    Unsupported,
    Untested,
}

#[derive(Clone)]
pub(crate) struct Matrix {
    pub devices: Vec<DeviceCoverage>,
}

#[derive(Clone)]
pub(crate) struct DeviceCoverage {
    pub device: String,
    pub compiler: String,
    pub is_reference: bool,
    /// When it was measured, in UTC. The first release did not record that.
    pub date: Option<String>,
    pub cells: Vec<CellCoverage>,
}

/// One cell on one device. It is serialised only for the template of the page.
#[derive(Clone, Serialize)]
pub(crate) struct CellCoverage {
    /// The builtin or the mode.
    pub subject: String,
    pub stage: String,
    /// Empty for a mode.
    pub direction: String,
    pub state: State,
    /// The device gives the builtin only one value.
    pub has_one_value: bool,
    /// The expectations record each of its failures.
    pub is_expected: bool,
    /// The cases that claim the cell, use its builtin and pass.
    pub cases: Vec<String>,
    pub caught: Vec<String>,
    /// The case that caught each of those mutants.
    pub caught_by: BTreeMap<String, String>,
    /// Mutants that no case could catch on this device.
    pub omitted: Vec<Remark>,
    /// Why it is not proven: mutants that were not caught, or cases that failed or did not run.
    pub remarks: Vec<Remark>,
}

#[derive(Clone, Serialize)]
pub(crate) struct Remark {
    pub subject: String,
    pub why: String,
}

/// One cell on every device.
pub(crate) struct Merged<'a> {
    /// The cell on the device where it has its best state. Beside a driver, the reference has no
    /// say in that.
    pub best: &'a CellCoverage,
    pub by_device: Vec<(&'a DeviceCoverage, &'a CellCoverage)>,
}

impl Merged<'_> {
    pub fn is_proven_on_reference(&self) -> bool {
        self.by_device
            .iter()
            .any(|(device, cell)| device.is_reference && cell.state == State::Proven)
    }
}

impl Remark {
    pub fn new(subject: impl ToString, why: String) -> Remark {
        Remark {
            subject: subject.to_string(),
            why,
        }
    }
}

impl CellCoverage {
    pub(super) fn of_builtin(cell: Cell, state: State) -> CellCoverage {
        let name = Builtin::by_number(cell.builtin).map_or("?", |builtin| builtin.name);
        let direction = match cell.direction {
            Direction::In => "in",
            Direction::Out => "out",
        };
        CellCoverage::new(name.into(), cell.stage, direction, state)
    }

    pub(super) fn of_mode(cell: ModeCell, state: State) -> CellCoverage {
        CellCoverage::new(cell.mode().marker.to_string(), cell.stage, "", state)
    }

    fn new(subject: String, stage: Stage, direction: &str, state: State) -> CellCoverage {
        CellCoverage {
            subject,
            stage: stage.name().into(),
            direction: direction.into(),
            state,
            has_one_value: false,
            is_expected: false,
            cases: Vec::new(),
            caught: Vec::new(),
            caught_by: BTreeMap::new(),
            omitted: Vec::new(),
            remarks: Vec::new(),
        }
    }

    /// The cell's name, as `proves` spells it.
    pub fn name(&self) -> String {
        if self.is_mode() {
            return format!("{}/{}", self.subject, self.stage);
        }
        format!("{}/{}/{}", self.subject, self.stage, self.direction)
    }

    pub fn is_mode(&self) -> bool {
        self.direction.is_empty()
    }
}

impl Matrix {
    pub fn new(devices: Vec<DeviceCoverage>) -> Matrix {
        Matrix { devices }
    }

    /// `path` is a `coverage.json`, or its folder.
    pub fn read(path: &Path) -> anyhow::Result<Matrix> {
        let path = if path.is_dir() {
            path.join(FILE_NAME)
        } else {
            path.to_owned()
        };
        let context = || format!("cannot read {}", path.display());
        let document: serde_json::Value =
            serde_json::from_str(&crate::support::yaml::read_text(&path)?).with_context(context)?;
        if let Err(why) = check_json_version(&document, stored::VERSION) {
            bail!("{}: {why}", path.display());
        }
        let file: stored::File = serde_json::from_value(document).with_context(context)?;
        Ok(file.into())
    }

    /// The matrix of the builtins, and that of the modes.
    pub fn split(&self) -> [Matrix; 2] {
        [false, true].map(|of_modes| {
            let mut part = self.clone();
            for device in &mut part.devices {
                device.cells.retain(|cell| cell.is_mode() == of_modes);
            }
            part
        })
    }

    /// Each cell over all devices, in the order of the builtins' numbers or the table of modes.
    pub fn merged(&self) -> Vec<Merged<'_>> {
        let modes: Vec<_> = ModeCell::all()
            .map(|it| it.mode().marker.to_string())
            .collect();
        let mut cells = BTreeMap::<_, Merged>::new();
        for device in &self.devices {
            for (cell, stage) in device
                .cells
                .iter()
                .map(|cell| (cell, Stage::from_name(&cell.stage)))
            {
                let key = (
                    Builtin::by_name(&cell.subject).map(|builtin| builtin.number),
                    modes.iter().position(|name| *name == cell.subject),
                    &cell.subject,
                    &cell.direction,
                    stage,
                );
                let merged = cells.entry(key).or_insert(Merged {
                    best: cell,
                    by_device: Vec::new(),
                });
                merged.by_device.push((device, cell));
                let ranked = merged
                    .by_device
                    .iter()
                    .min_by_key(|(device, cell)| (device.is_reference, cell.state));
                merged.best = ranked.map_or(cell, |(_, best)| best);
            }
        }
        cells.into_values().collect()
    }

    pub fn count(&self, state: State) -> usize {
        self.merged()
            .iter()
            .filter(|cell| cell.best.state == state)
            .count()
    }

    /// Whether a case fails, on any device, in a way that the expectations do not record.
    pub fn has_regression(&self) -> bool {
        self.devices
            .iter()
            .flat_map(|device| &device.cells)
            .any(|cell| cell.state == State::Failing && !cell.is_expected)
    }
}
