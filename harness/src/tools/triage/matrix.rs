//! The experiment: every route on every device, several times.

use crate::model::outcome::{Kind, Status};
use crate::results::report::describe_device;
use crate::run::Attempt;
use crate::support::text::one_line;
use crate::tools::lab::{Lab, try_once};

/// Runs of a route that is not under suspicion.
const WITNESS_REPEATS: usize = 3;
/// A failure that costs a timeout or a new worker each time is measured with fewer runs, while it never fails to show.
const SLOW_REPEATS: [(Status, usize); 2] = [(Status::Timeout, 2), (Status::Crash, 5)];

pub(crate) struct Matrix<'a> {
    pub lab: &'a Lab,
    /// By route, then by device.
    pub cells: Vec<Cell>,
}

pub(crate) struct Cell {
    pub route: usize,
    pub device: usize,
    /// The first that failed, or else the first.
    pub attempt: Attempt,
    pub runs: usize,
    pub failures: usize,
}

impl Cell {
    pub fn kind(&self) -> Kind {
        self.attempt.outcome.kind
    }

    pub fn passes(&self) -> bool {
        self.kind() == Kind::Pass
    }

    /// In some runs at least.
    pub fn fails(&self) -> bool {
        self.failures > 0
    }

    pub fn is_flaky(&self) -> bool {
        self.fails() && self.failures < self.runs
    }

    pub fn summary(&self) -> String {
        match self.runs {
            0 => self.kind().name().to_owned(),
            runs => format!(
                "{} {}/{runs}",
                self.kind().name(),
                if self.fails() { self.failures } else { runs }
            ),
        }
    }
}

impl<'a> Matrix<'a> {
    pub fn measure(lab: &'a Lab, repeats: usize) -> Matrix<'a> {
        let pairs = (0..lab.routes.len())
            .flat_map(|route| (0..lab.benches.len()).map(move |device| (route, device)));
        let bar = indicatif::ProgressBar::new((lab.routes.len() * lab.benches.len()) as u64);
        let measure = |(route, device): (usize, usize)| {
            let once = || try_once(&lab.benches[device], lab.case.as_ref(), &lab.routes[route]);
            let repeats = if route < lab.suspects {
                repeats
            } else {
                repeats.min(WITNESS_REPEATS)
            };
            let mut cell = Cell {
                route,
                device,
                attempt: once(),
                runs: 0,
                failures: 0,
            };
            let mut kind = cell.kind();
            while !matches!(kind.status(), Status::Skip | Status::Missing) {
                cell.runs += 1;
                cell.failures += usize::from(kind.is_failure());
                let is_slow = cell.failures == cell.runs
                    && SLOW_REPEATS.contains(&(kind.status(), cell.runs));
                if cell.runs == repeats || is_slow {
                    break;
                }
                let attempt = once();
                kind = attempt.outcome.kind;
                if !cell.fails() && kind >= Kind::CompileError {
                    cell.attempt = attempt;
                }
            }
            bar.inc(1);
            cell
        };
        let cells = pairs.map(measure).collect();
        bar.finish_and_clear();
        Matrix { lab, cells }
    }

    pub fn cell(&self, route: usize, device: usize) -> &Cell {
        &self.cells[route * self.lab.benches.len() + device]
    }

    pub fn suspects(&self) -> impl Iterator<Item = &Cell> {
        self.cells
            .iter()
            .filter(|cell| cell.route < self.lab.suspects)
    }

    /// The failure under study.
    pub fn failure(&self) -> Option<&Cell> {
        self.suspects().find(|cell| cell.fails())
    }

    pub fn device_name(&self, device: usize) -> String {
        let info = self.lab.benches[device].device();
        one_line(&format!(
            "device {} ({} {})",
            letter(device),
            info.driver,
            info.driver_version
        ))
    }

    pub fn route_name(&self, route: usize) -> String {
        one_line(&self.lab.routes[route].label())
    }

    pub fn describe(&self, cell: &Cell) -> String {
        format!(
            "{} on {}",
            self.route_name(cell.route),
            self.device_name(cell.device)
        )
    }

    pub fn table(&self) -> String {
        let devices = 0..self.lab.benches.len();
        let mut rows = vec![
            std::iter::once(String::new())
                .chain(devices.clone().map(letter))
                .collect::<Vec<_>>(),
        ];
        for cells in self.cells.chunks(devices.len()) {
            rows.push(
                std::iter::once(self.route_name(cells[0].route))
                    .chain(cells.iter().map(Cell::summary))
                    .collect(),
            );
        }
        let width = |column: usize| {
            rows.iter()
                .map(|row| row[column].chars().count())
                .max()
                .unwrap_or(0)
                + 3
        };
        let line = |row: &Vec<String>| {
            row.iter()
                .enumerate()
                .map(|(at, text)| format!("{text:0$}", width(at)))
                .collect::<String>()
        };
        let legend = devices.map(|device| {
            format!(
                "{}: {}",
                letter(device),
                describe_device(self.lab.benches[device].device())
            )
        });
        legend
            .chain([String::new()])
            .chain(rows.iter().map(line))
            .map(|line| format!("{}\n", line.trim_end()))
            .collect()
    }
}

fn letter(device: usize) -> String {
    char::from_digit(10 + device as u32, 36).map_or_else(
        || device.to_string(),
        |letter| letter.to_ascii_uppercase().into(),
    )
}
