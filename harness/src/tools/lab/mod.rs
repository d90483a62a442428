//! What `triage`, `reduce`, `export` and `bisect` share: the case under study, and the devices and
//! routes to try it on.

mod routes;

pub(crate) use routes::{FrontEnd, Written};

use crate::compile::{Compiler, Route};
use crate::execute::Isolation;
use crate::execute::reference::{self, Patience};
use crate::execute::worker::{self, Settings};
use crate::formats::discover;
use crate::formats::lit;
use crate::model::case::Case;
use crate::model::device::Validation;
use crate::model::exit::CouldNotTest;
use crate::model::outcome::Kind;
use crate::model::source::Language;
use crate::run::options::GuardOptions;
use crate::run::{Attempt, Device};
use crate::support::files::existing_path;
use crate::support::text::{complain, plain};
use crate::tools::audit::Auditor;
use anyhow::bail;
use std::path::PathBuf;
use std::sync::Arc;

#[derive(clap::Args, Debug)]
pub(crate) struct Subject {
    /// A case's file, or its name in the project's suites. Of a file's several cases, the first
    /// that fails is taken
    #[arg(value_name = "CASE")]
    case: PathBuf,
    /// The one to take, of a file's several cases
    #[arg(long = "case", value_name = "NAME")]
    name: Option<String>,
    #[command(flatten)]
    pub lit: lit::Options,
}

impl Subject {
    /// The cases that the arguments name, of which there is at least one.
    pub fn cases(&self) -> anyhow::Result<Vec<Box<dyn Case>>> {
        let (root, name) = match self.case.exists() {
            true => (self.case.clone(), self.name.clone()),
            false => (
                discover::own_suites()?,
                Some(self.case.to_string_lossy().into_owned()),
            ),
        };
        let discover::Found {
            cases, unreadable, ..
        } = discover::discover(&[root], &self.lit, name.as_deref())?;
        let is_variant = |case: &str, name: &str| {
            case.strip_prefix(name)
                .is_some_and(|rest| rest.starts_with('.'))
        };
        let has_exact = name.as_ref().is_some_and(|name| cases.contains_key(name));
        let is_wanted = |case: &str| {
            name.as_ref()
                .is_none_or(|name| case == name || !has_exact && is_variant(case, name))
        };
        let cases: Vec<_> = cases
            .into_values()
            .filter(|case| is_wanted(case.name()))
            .collect();
        match unreadable.into_values().next() {
            _ if !cases.is_empty() => Ok(cases),
            Some(error) => Err(error.into()),
            None => bail!(
                "there is no case `{}`",
                name.unwrap_or_else(|| self.case.display().to_string())
            ),
        }
    }
}

/// The first case that fails, or else the first that passes, or else the first.
pub(crate) fn first_failing(
    mut cases: Vec<Box<dyn Case>>,
    attempts: impl Fn(&dyn Case) -> Vec<Kind>,
) -> Box<dyn Case> {
    if cases.len() == 1 {
        return cases.swap_remove(0);
    }
    let mut passing = None;
    for index in 0..cases.len() {
        let kinds = attempts(cases[index].as_ref());
        if kinds.iter().any(|kind| kind.is_failure()) {
            return cases.swap_remove(index);
        }
        passing = passing.or(kinds.contains(&Kind::Pass).then_some(index));
    }
    cases.swap_remove(passing.unwrap_or(0))
}

/// Compiles and runs the case exactly once.
pub(crate) fn try_once(device: &Device, case: &dyn Case, compiler: &Compiler) -> Attempt {
    device.execute(case, device.prepare(case, compiler), Isolation::Once)
}

#[derive(clap::Args, Debug)]
pub(crate) struct LabOptions {
    #[command(flatten)]
    pub subject: Subject,
    /// A compiler under suspicion, named as for `run`. It may be given again [default: hlslc]
    #[arg(
        long = "compiler",
        value_name = "NAME|PATH",
        help_heading = "Compilers and devices"
    )]
    compilers: Vec<Route>,
    /// Give those compilers this flag too
    #[arg(
        long = "compiler-flag",
        value_name = "FLAG",
        allow_hyphen_values = true,
        help_heading = "Compilers and devices"
    )]
    flags: Vec<String>,
    /// Try this driver's devices as well as the installed ones. It may be given again
    #[arg(
        long = "driver",
        value_name = "MANIFEST",
        value_parser = existing_path,
        help_heading = "Compilers and devices"
    )]
    drivers: Vec<PathBuf>,
    /// Where the case fails on several devices, study the one whose name or driver version holds
    /// this. `reference` uses no driver at all
    #[arg(long, value_name = "TEXT", help_heading = "Compilers and devices")]
    device: Option<String>,
    #[command(flatten)]
    guard: GuardOptions,
}

pub(crate) struct Lab {
    pub case: Box<dyn Case>,
    pub written: Written,
    /// The device to study first comes first.
    pub devices: Arc<[Device]>,
    /// The suspects, then the routes that may witness against them.
    pub routes: Vec<Compiler>,
    pub suspects: usize,
    /// Whether the HLSL, the twin and the golden were all made from one program.
    pub is_generated: bool,
    /// Of the reference, where it audits a route.
    pub patience: Patience,
}

impl Lab {
    /// There is at least one of the `devices`, and one of the compilers that are `given`.
    pub fn new(case: Box<dyn Case>, devices: Arc<[Device]>, given: Vec<Compiler>) -> Lab {
        // The first device may lack what the case needs, and be given no shaders.
        let mut infos = devices.iter().map(Device::info);
        let device = infos
            .find(|info| case.shaders(Language::Hlsl, info).is_ok())
            .unwrap_or(devices[0].info());
        let written = Written::of(case.as_ref(), device);
        let mut routes = written.suspects(given);
        let suspects = routes.len();
        for witness in written.witnesses(case.as_ref(), device, &routes[0]) {
            let is_same =
                |it: &Compiler| (&it.route, &it.flags) == (&witness.route, &witness.flags);
            if !routes.iter().any(is_same) {
                routes.push(witness);
            }
        }
        Lab {
            case,
            written,
            devices,
            patience: routes[0].timeout.into(),
            routes,
            suspects,
            is_generated: false,
        }
    }

    /// The reference, as it stands in for one of the devices. Its modules are validated already.
    pub fn auditor(&self, device: usize) -> Auditor {
        Auditor::for_device(self.devices[device].info(), Validation::Off, self.patience)
    }
}

impl LabOptions {
    pub fn open(&self) -> anyhow::Result<Lab> {
        let cases = self.subject.cases()?;
        let devices = self.devices()?;
        let given = if self.compilers.is_empty() {
            &[Route::Hlslc][..]
        } else {
            &self.compilers
        };
        let suspect = |route: &Route| Compiler {
            route: route.clone(),
            flags: self.flags.clone(),
            timeout: self.guard.timeout,
        };
        let given: Vec<_> = given.iter().map(suspect).collect();
        let case = first_failing(cases, |case| {
            let pairs = devices
                .iter()
                .flat_map(|device| given.iter().map(move |route| (device, route)));
            pairs
                .map(|(device, route)| try_once(device, case, route).outcome.kind)
                .collect()
        });

        Ok(Lab::new(case, devices.into(), given))
    }

    fn devices(&self) -> anyhow::Result<Vec<Device>> {
        let installed = self.guard.settings()?.without_driver_caches();
        if self.device.as_deref() == Some(reference::NAME) {
            return Ok(vec![Device::open(Settings {
                device: self.device.clone(),
                ..installed
            })?]);
        }
        let given = self
            .drivers
            .iter()
            .map(|manifest| (Some(manifest), installed.clone().with_driver(manifest)));
        let mut devices = Vec::new();
        for (manifest, settings) in std::iter::once((None, installed.clone())).chain(given) {
            let mut offered = match (worker::devices(&settings), manifest) {
                (Ok(devices), _) => devices,
                (Err(_), None) if !self.drivers.is_empty() => continue,
                (Err(error), None) => return Err(error.into()),
                (Err(error), Some(manifest)) => {
                    bail!(CouldNotTest(format!("{}: {error}", manifest.display())))
                }
            };
            let default = worker::choose(&offered, None)?.index;
            offered.sort_by_key(|device| device.index != default);
            for device in offered {
                match Device::open(Settings {
                    device: Some(device.index.to_string()),
                    ..settings.clone()
                }) {
                    Ok(device) => devices.push(device),
                    Err(error) => complain!(
                        "warning: leaving out {}",
                        plain(&format!("{}: {error}", device.name))
                    ),
                }
            }
        }
        if let Some(text) = &self.device {
            let infos: Vec<_> = devices.iter().map(|device| device.info().clone()).collect();
            let by_name = worker::choose(&infos, Some(text))
                .map(|chosen| infos.iter().position(|it| it == chosen));
            let by_version = infos
                .iter()
                .position(|device| device.driver_version.starts_with(text.as_str()));
            let chosen = by_name.or_else(|error| by_version.map(Some).ok_or(error))?;
            devices[..=chosen.unwrap_or(0)].rotate_right(1);
        }
        if devices.is_empty() {
            bail!(CouldNotTest("no device could be opened".into()));
        }
        Ok(devices)
    }
}
