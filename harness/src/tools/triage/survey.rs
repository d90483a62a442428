//! The survey: every route on every device, several times.

use crate::model::outcome::{Kind, Status};
use crate::results::report::describe_device;
use crate::run::Attempt;
use crate::support::text::one_line;
use crate::tools::lab::{Lab, Written, try_once};

/// Runs of a route that is not under suspicion.
const WITNESS_REPEATS: usize = 3;
/// A failure that costs a timeout or a new worker each time is measured with fewer runs, while it
/// never fails to show.
const SLOW_REPEATS: [(Status, usize); 2] = [(Status::Timeout, 2), (Status::Crash, 5)];

pub(crate) struct Survey<'a> {
    pub lab: &'a Lab,
    /// A trial for each pair, ordered by route and then by device.
    pub trials: Vec<Trial>,
}

pub(crate) struct Trial {
    pub route: usize,
    pub device: usize,
    /// The first run that failed, or else the first run.
    pub attempt: Attempt,
    pub runs: usize,
    pub failures: usize,
}

impl Trial {
    pub fn kind(&self) -> Kind {
        self.attempt.outcome.kind
    }

    pub fn passes(&self) -> bool {
        self.kind() == Kind::Pass
    }

    /// Whether any of the runs failed.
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

impl<'a> Survey<'a> {
    pub fn measure(lab: &'a Lab, repeats: usize) -> Survey<'a> {
        let pairs = (0..lab.routes.len())
            .flat_map(|route| (0..lab.devices.len()).map(move |device| (route, device)));
        let bar = indicatif::ProgressBar::new((lab.routes.len() * lab.devices.len()) as u64);
        let measure = |(route, device): (usize, usize)| {
            let once = || try_once(&lab.devices[device], lab.case.as_ref(), &lab.routes[route]);
            let repeats = if route < lab.suspects {
                repeats
            } else {
                repeats.min(WITNESS_REPEATS)
            };
            let mut trial = Trial {
                route,
                device,
                attempt: once(),
                runs: 0,
                failures: 0,
            };
            let mut kind = trial.kind();
            while !matches!(kind.status(), Status::Skip | Status::Missing) {
                trial.runs += 1;
                trial.failures += usize::from(kind.is_failure());
                let is_slow = trial.failures == trial.runs
                    && SLOW_REPEATS.contains(&(kind.status(), trial.runs));
                if trial.runs == repeats || is_slow {
                    break;
                }
                let attempt = once();
                kind = attempt.outcome.kind;
                if !trial.fails() && kind.is_tested_failure() {
                    trial.attempt = attempt;
                }
            }
            bar.inc(1);
            trial
        };
        let trials = pairs.map(measure).collect();
        bar.finish_and_clear();
        Survey { lab, trials }
    }

    pub fn trial(&self, route: usize, device: usize) -> &Trial {
        &self.trials[route * self.lab.devices.len() + device]
    }

    pub fn suspects(&self) -> impl Iterator<Item = &Trial> {
        self.trials
            .iter()
            .filter(|trial| trial.route < self.lab.suspects)
    }

    /// The failure under study.
    pub fn failure(&self) -> Option<&Trial> {
        self.suspects().find(|trial| trial.fails())
    }

    pub fn device_name(&self, device: usize) -> String {
        let info = self.lab.devices[device].info();
        one_line(&format!(
            "device {} ({} {})",
            letter(device),
            info.driver,
            info.driver_version
        ))
    }

    /// Two executables of one name go by their paths.
    pub fn route_name(&self, route: usize) -> String {
        if self.lab.written == Written::Spirv {
            return "the case".into();
        }
        let compiler = &self.lab.routes[route];
        let mut others = self.lab.routes.iter();
        if others.any(|it| it.name() == compiler.name() && it.route != compiler.route) {
            let words = [&[compiler.route.to_string()], &compiler.flags[..]].concat();
            return one_line(&words.join(" "));
        }
        one_line(&compiler.label())
    }

    pub fn describe(&self, trial: &Trial) -> String {
        format!(
            "{} on {}",
            self.route_name(trial.route),
            self.device_name(trial.device)
        )
    }

    pub fn table(&self) -> String {
        let devices = 0..self.lab.devices.len();
        let mut rows = vec![
            std::iter::once(String::new())
                .chain(devices.clone().map(letter))
                .collect::<Vec<_>>(),
        ];
        for trials in self.trials.chunks(devices.len()) {
            rows.push(
                std::iter::once(self.route_name(trials[0].route))
                    .chain(trials.iter().map(Trial::summary))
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
                describe_device(self.lab.devices[device].info())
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
