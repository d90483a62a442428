//! `shaderproof bless`.

use crate::compile::{Compiler, Route};
use crate::formats::discover::{self, Found};
use crate::formats::suite::{self, YamlCase};
use crate::model::device::Validation;
use crate::model::exit::{CouldNotTest, Exit};
use crate::model::source::Language;
use crate::results::report::describe_device;
use crate::run::Device;
use crate::run::options::{CompilerOptions, DeviceOptions, Selection};
use crate::support::jobs;
use crate::support::text::{plain, say};
use crate::tools::audit::Auditor;
use crate::tools::bless::{Blesser, Blessing};
use anyhow::ensure;
use std::collections::{BTreeMap, BTreeSet};

#[derive(clap::Args, Debug)]
pub(crate) struct Arguments {
    /// Replace a golden that differs from what both routes give
    #[arg(long)]
    force: bool,
    /// How the values follow from the specification, for the goldens that are written
    #[arg(long, value_name = "TEXT")]
    derivation: Option<String>,
    /// A second HLSL compiler, as --compiler names one, for the cases that have no GLSL twin
    #[arg(long, value_name = "NAME|PATH")]
    witness: Option<Route>,
    /// Only list the goldens that no driver has confirmed
    #[arg(long, conflicts_with_all = ["force", "derivation", "witness"])]
    unconfirmed: bool,
    #[command(flatten)]
    selection: Selection,
    #[command(flatten)]
    device: DeviceOptions,
    #[command(flatten)]
    compiler: CompilerOptions,
}

pub(crate) fn bless(arguments: &Arguments) -> anyhow::Result<Exit> {
    let is_bundled = arguments
        .selection
        .paths()?
        .iter()
        .any(|path| discover::is_bundled(path));
    ensure!(
        arguments.unconfirmed || !is_bundled,
        "the bundled suite cannot be blessed: name a folder of cases"
    );
    let found = arguments.selection.find()?;
    super::print_unreadable(&found);
    let groups = sharing_a_golden(&found)?;
    let exit = if arguments.unconfirmed {
        let goldens = groups.iter().filter_map(|cases| cases[0].golden.as_ref());
        for golden in goldens {
            if golden.confirmed_by.is_empty() {
                let line = format!("{}: {}", golden.path.display(), golden.derivation.trim());
                say!("{}", plain(&line));
            }
        }
        Ok(Exit::AsExpected)
    } else {
        bless_all(arguments, &groups)
    };
    if found.unreadable.is_empty() {
        exit
    } else {
        Ok(Exit::Usage)
    }
}

/// The cases of each selected golden, selected themselves or not: all must agree with it.
fn sharing_a_golden(found: &Found) -> anyhow::Result<Vec<Vec<YamlCase>>> {
    let with_goldens = found
        .cases
        .values()
        .filter_map(|case| case.path())
        .filter(|path| suite::is_yaml(path));
    let mut groups: BTreeMap<_, Vec<YamlCase>> = BTreeMap::new();
    for path in BTreeSet::from_iter(with_goldens) {
        for case in suite::load(path)? {
            let golden = case.golden_path.clone();
            groups.entry(golden).or_default().push(case);
        }
    }
    let is_selected = |case: &YamlCase| found.cases.contains_key(&case.name);
    groups.retain(|_, cases| cases.iter().any(is_selected));
    Ok(groups.into_values().collect())
}

fn bless_all(arguments: &Arguments, groups: &[Vec<YamlCase>]) -> anyhow::Result<Exit> {
    let hlsl = arguments.compiler.compiler(arguments.device.guard.timeout);
    ensure!(
        hlsl.language() == Language::Hlsl,
        "the twin is always one route, so --compiler must compile HLSL"
    );
    let witness = arguments.witness.clone().map(|route| Compiler {
        timeout: hlsl.timeout,
        ..Compiler::new(route)
    });
    ensure!(
        witness
            .as_ref()
            .is_none_or(|it| it.language() == Language::Hlsl),
        "--witness must compile HLSL"
    );
    ensure!(
        !groups.is_empty(),
        CouldNotTest("no case with a golden was selected".into())
    );
    let settings = arguments.device.settings()?;
    // The device has validated the very modules that are audited.
    let auditor = Auditor::new(Validation::Off, settings.timeout);
    let device = Device::open(settings)?;
    say!("Device: {}", describe_device(device.info()));
    let (twin, derivation) = (
        Compiler::new(Route::Shaderc),
        arguments.derivation.as_deref(),
    );
    let blesser = Blesser {
        device: &device,
        auditor,
        hlsl,
        twin,
        witness,
        replace: arguments.force,
        derivation,
    };
    let blessings = jobs::in_parallel(groups, jobs::default_jobs(), |cases| {
        let blessing = blesser.bless(cases);
        let (word, detail) = match &blessing {
            Blessing::Written => ("written", ""),
            Blessing::Replaced(difference) => ("replaced", difference.as_str()),
            Blessing::Confirmed => ("confirmed", ""),
            Blessing::AlreadyConfirmed => ("unchanged", ""),
            Blessing::Skipped(reason) => ("skipped", reason.as_str()),
            Blessing::Refused(reason) => ("refused", reason.as_str()),
        };
        let detail: String = detail
            .lines()
            .map(|line| format!("\n    {}", plain(line)))
            .collect();
        say!(
            "{word:9} {}{detail}",
            plain(&cases[0].golden_path.to_string_lossy())
        );
        blessing
    })?;
    let died = device.report_deaths()?;
    let all_skipped = blessings
        .iter()
        .all(|blessing| matches!(blessing, Blessing::Skipped(_)));
    ensure!(
        !all_skipped,
        CouldNotTest("no golden had two routes on this device".into())
    );
    let refused = blessings
        .iter()
        .any(|blessing| matches!(blessing, Blessing::Refused(_)));
    Ok(if refused || died {
        Exit::Regression
    } else {
        Exit::AsExpected
    })
}
