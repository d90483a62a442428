//! The survey: every route on every device, and on the reference.

use crate::model::outcome::{Kind, Status};
use crate::results::report::describe_device;
use crate::run::Attempt;
use crate::support::text::one_line;
use crate::tools::audit::{Audit, Soundness};
use crate::tools::lab::{Lab, Written, try_once};

/// Each audit that does not finish costs a whole timeout.
const MOST_UNFINISHED_AUDITS: usize = 3;
/// A failure that costs a timeout or a new worker each time is measured with fewer runs, while it
/// never fails to show.
const SLOW_REPEATS: [(Status, usize); 2] = [(Status::Timeout, 2), (Status::Crash, 5)];

pub(crate) struct Survey<'a> {
    pub lab: &'a Lab,
    /// A trial for each pair, ordered by route and then by device.
    pub trials: Vec<Trial>,
    /// For each route that gave the device under study a plan.
    pub audits: Vec<Option<Audit>>,
}

pub(crate) struct Trial {
    pub route: usize,
    pub device: usize,
    /// The first run that failed, or else the first run.
    pub attempt: Attempt,
    pub runs: usize,
    pub failures: usize,
    /// Whether a run that failed had other modules than one that passed.
    pub modules_vary: bool,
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

impl Trial {
    /// Runs one route on one device, `repeats` times at most.
    fn measure(lab: &Lab, route: usize, device: usize, repeats: usize) -> Trial {
        let once = || try_once(&lab.devices[device], lab.case.as_ref(), &lab.routes[route]);
        let mut trial = Trial {
            route,
            device,
            attempt: once(),
            runs: 0,
            failures: 0,
            modules_vary: false,
        };
        let mut kind = trial.kind();
        while kind == Kind::Pass || kind.is_tested_failure() {
            trial.runs += 1;
            trial.failures += usize::from(kind.is_failure());
            let is_slow =
                trial.failures == trial.runs && SLOW_REPEATS.contains(&(kind.status(), trial.runs));
            if trial.runs == repeats || is_slow {
                break;
            }
            let attempt = once();
            kind = attempt.outcome.kind;
            if kind.is_tested_failure() != trial.fails() {
                trial.modules_vary |= attempt.modules != trial.attempt.modules;
            }
            if !trial.fails() && kind.is_failure() {
                trial.attempt = attempt;
            }
        }
        trial
    }
}

impl<'a> Survey<'a> {
    /// `repeats` is for the suspects. Every other route runs once.
    pub fn measure(lab: &'a Lab, repeats: usize) -> Survey<'a> {
        let bar = indicatif::ProgressBar::new((lab.routes.len() * lab.devices.len()) as u64);
        let mut trials = Vec::new();
        for route in 0..lab.routes.len() {
            for device in 0..lab.devices.len() {
                trials.push(Trial::measure(
                    lab,
                    route,
                    device,
                    if route < lab.suspects { repeats } else { 1 },
                ));
                bar.inc(1);
            }
        }
        let mut survey = Survey {
            lab,
            trials,
            audits: Vec::new(),
        };
        survey.audit_routes();
        bar.finish_and_clear();
        survey
    }

    /// Gives the reference the very modules that the device under study got.
    fn audit_routes(&mut self) {
        let (lab, device) = (self.lab, self.studied().device);
        let (case, auditor) = (lab.case.as_ref(), lab.auditor(device));
        let mut unfinished = 0;
        for (route, compiler) in lab.routes.iter().enumerate() {
            let attempt = &self.trial(route, device).attempt;
            let mut audit = None;
            if attempt.plan.is_some() && unfinished < MOST_UNFINISHED_AUDITS {
                let mut own =
                    auditor.audit_prepared(case, compiler.language(), attempt.before_its_run());
                unfinished += usize::from(own.attempt.outcome.kind == Kind::Timeout);
                if route < lab.suspects {
                    auditor.name_places(&mut own, case, compiler);
                }
                audit = Some(own);
            }
            self.audits.push(audit);
        }
    }

    pub fn trial(&self, route: usize, device: usize) -> &Trial {
        &self.trials[route * self.lab.devices.len() + device]
    }

    fn suspects(&self) -> impl Iterator<Item = &Trial> {
        self.trials
            .iter()
            .filter(|trial| trial.route < self.lab.suspects)
    }

    /// The suspect and the device that the verdict is about: the first that fails, on a device or else
    /// on the reference.
    pub fn studied(&self) -> &Trial {
        let is_unsound = |trial: &Trial| {
            let audit = self.audits.get(trial.route).and_then(Option::as_ref);
            audit.is_some_and(|it| {
                !matches!(it.soundness, Soundness::Sound | Soundness::Unsupported)
            })
        };
        let device = self.suspects().find(|it| it.passes()).map(|it| it.device);
        let rank = |trial: &&Trial| match trial.kind() {
            _ if trial.fails() => 0,
            Kind::Skip => 4,
            Kind::Pass if Some(trial.device) == device && is_unsound(trial) => 2,
            Kind::Pass => 3,
            _ => 1,
        };
        self.suspects()
            .min_by_key(rank)
            .expect("there is a suspect")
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
                .chain(["reference".to_owned()])
                .collect::<Vec<_>>(),
        ];
        for trials in self.trials.chunks(devices.len()) {
            rows.push(
                std::iter::once(self.route_name(trials[0].route))
                    .chain(trials.iter().map(Trial::summary))
                    .chain([self.audits[trials[0].route]
                        .as_ref()
                        .map_or("-".into(), |it| it.soundness.to_string())])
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
