//! The lines of `results.jsonl`, as users have them stored.
//!
//! These types mirror those of [`super::events`], which says what each field means. One set of
//! types reads every version: a new field has a default, and raises [`VERSION`].

mod device;
mod outcome;

pub(crate) use device::Device;
pub(crate) use outcome::{Kind, Outcome};

use super::events;
use crate::model::device::Setup;
use outcome::Status;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use std::collections::{BTreeMap, BTreeSet};

pub(crate) const VERSION: u32 = 2;

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(tag = "event", rename_all = "kebab-case")]
pub(crate) enum Event {
    Start(Box<Header>),
    Result(Box<CaseResult>),
    Inquest {
        #[serde(flatten)]
        death: Death,
        kind: Kind,
    },
    Death(Death),
    Problem {
        message: String,
    },
    Since {
        run: String,
        causes: BTreeMap<String, String>,
    },
    Triage {
        case: String,
        blame: String,
        verdict: String,
    },
    End {
        seconds: f64,
        stopped: Option<String>,
    },
}

impl From<events::Event> for Event {
    fn from(event: events::Event) -> Self {
        match event {
            events::Event::Start(header) => Self::Start(Box::new((*header).into())),
            events::Event::Result(result) => Self::Result(Box::new((*result).into())),
            events::Event::Inquest(death, kind) => Self::Inquest {
                death: death.into(),
                kind: kind.into(),
            },
            events::Event::Death(death) => Self::Death(death.into()),
            events::Event::Problem { message } => Self::Problem { message },
            events::Event::Since(events::Since { run, causes }) => Self::Since { run, causes },
            events::Event::Triage(events::Triage {
                case,
                blame,
                verdict,
            }) => Self::Triage {
                case,
                blame,
                verdict,
            },
            events::Event::End { seconds, stopped } => Self::End { seconds, stopped },
        }
    }
}

impl From<Event> for events::Event {
    fn from(event: Event) -> Self {
        match event {
            Event::Start(header) => Self::Start(Box::new((*header).into())),
            Event::Result(result) => Self::Result(Box::new((*result).into())),
            Event::Inquest { death, kind } => Self::Inquest(death.into(), kind.into()),
            Event::Death(death) => Self::Death(death.into()),
            Event::Problem { message } => Self::Problem { message },
            Event::Since { run, causes } => Self::Since(events::Since { run, causes }),
            Event::Triage {
                case,
                blame,
                verdict,
            } => Self::Triage(events::Triage {
                case,
                blame,
                verdict,
            }),
            Event::End { seconds, stopped } => Self::End { seconds, stopped },
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Header {
    version: u32,
    started: String,
    harness: String,
    device: Device,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    driver_build: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    environment: Option<BTreeMap<String, String>>,
    compiler: CompilerInfo,
    validation_layer: bool,
    spirv_val: bool,
    suite_hash: String,
    expectations_hash: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    max_flakes: Option<String>,
    shard: Shard,
    cases: BTreeMap<String, String>,
}

impl From<events::Header> for Header {
    fn from(header: events::Header) -> Self {
        Self {
            version: VERSION,
            started: header.started,
            harness: header.harness,
            device: header.device.into(),
            driver_build: header.setup.as_ref().and_then(|it| it.build.clone()),
            environment: header.setup.map(|it| it.variables),
            compiler: header.compiler.into(),
            validation_layer: header.validation_layer,
            spirv_val: header.spirv_val,
            suite_hash: header.suite_hash,
            expectations_hash: header.expectations_hash,
            max_flakes: header.max_flakes.map(|it| it.to_string()),
            shard: header.shard.into(),
            cases: header.cases,
        }
    }
}

impl From<Header> for events::Header {
    fn from(header: Header) -> Self {
        Self {
            started: header.started,
            harness: header.harness,
            device: header.device.into(),
            setup: header.environment.map(|variables| Setup {
                build: header.driver_build,
                variables,
            }),
            compiler: header.compiler.into(),
            validation_layer: header.validation_layer,
            spirv_val: header.spirv_val,
            suite_hash: header.suite_hash,
            expectations_hash: header.expectations_hash,
            max_flakes: header.max_flakes.and_then(|it| it.parse().ok()),
            shard: header.shard.into(),
            cases: header.cases,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct CompilerInfo {
    name: String,
    version: String,
    flags: Vec<String>,
}

impl From<events::CompilerInfo> for CompilerInfo {
    fn from(compiler: events::CompilerInfo) -> Self {
        Self {
            name: compiler.name,
            version: compiler.version,
            flags: compiler.flags,
        }
    }
}

impl From<CompilerInfo> for events::CompilerInfo {
    fn from(compiler: CompilerInfo) -> Self {
        Self {
            name: compiler.name,
            version: compiler.version,
            flags: compiler.flags,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Shard {
    index: usize,
    count: usize,
}

impl From<events::Shard> for Shard {
    fn from(shard: events::Shard) -> Self {
        Self {
            index: shard.index,
            count: shard.count,
        }
    }
}

impl From<Shard> for events::Shard {
    fn from(shard: Shard) -> Self {
        Self {
            index: shard.index,
            count: shard.count,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct CaseResult {
    name: String,
    status: Status,
    outcome: Outcome,
    seconds: f64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    modules: Vec<String>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    stages: Vec<String>,
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    builtins: BTreeSet<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    note: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    rerun: Option<String>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    provisional: bool,
}

impl From<events::CaseResult> for CaseResult {
    fn from(result: events::CaseResult) -> Self {
        Self {
            name: result.name,
            status: result.status.into(),
            outcome: result.outcome.into(),
            seconds: result.seconds,
            modules: result.modules,
            stages: result.stages,
            builtins: result.builtins,
            note: result.note,
            rerun: result.rerun,
            provisional: result.provisional,
        }
    }
}

impl From<CaseResult> for events::CaseResult {
    fn from(result: CaseResult) -> Self {
        Self {
            name: result.name,
            status: result.status.into(),
            outcome: result.outcome.into(),
            seconds: result.seconds,
            modules: result.modules,
            stages: result.stages,
            builtins: result.builtins,
            note: result.note,
            rerun: result.rerun,
            provisional: result.provisional,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Death {
    cause: String,
    cases: Vec<String>,
    last_output: String,
    excused: bool,
}

impl From<events::Death> for Death {
    fn from(death: events::Death) -> Self {
        Self {
            cause: death.cause,
            cases: death.cases,
            last_output: death.last_output,
            excused: death.excused,
        }
    }
}

impl From<Death> for events::Death {
    fn from(death: Death) -> Self {
        Self {
            cause: death.cause,
            cases: death.cases,
            last_output: death.last_output,
            excused: death.excused,
        }
    }
}
