//! `plan.json`: the plan of a reduced case, as users have it stored.
//!
//! These types mirror [`crate::model::plan`], which says what each field means, and share nothing
//! with it, so that the model can change and break no file. The file has no version of its own: it
//! has that of the `reduced.yaml` that names it.
//!
//! One set of types reads every version. To store more of a plan, add a variant, or a field with
//! `#[serde(default)]` whose default is what older files meant, and raise the reduced case's
//! version. Never rename or remove what is here.

mod bindings;
mod blend;
mod commands;
mod draws;
mod format;
mod graphics;
mod passes;
mod ray;
mod resources;

use super::Frozen;
use crate::model::plan;
use crate::support::stored::{convert_all, same_fields};
use passes::Pass;
use ray::AccelerationStructure;
use resources::{Buffer, Image, Sampler};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// The whole of `plan.json`.
#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub(crate) struct File {
    plan: Plan,
    names: Vec<Vec<Option<String>>>,
}

impl From<Frozen> for File {
    fn from(frozen: Frozen) -> Self {
        Self {
            plan: frozen.plan.into(),
            names: frozen.names,
        }
    }
}

impl From<File> for Frozen {
    fn from(file: File) -> Self {
        Self {
            plan: file.plan.into(),
            names: file.names,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub(crate) struct Plan {
    modules: Vec<StoredModule>,
    buffers: Vec<Buffer>,
    images: Vec<Image>,
    samplers: Vec<Sampler>,
    acceleration_structures: Vec<AccelerationStructure>,
    passes: Vec<Pass>,
    /// Without them each pass runs once, in order.
    #[serde(default)]
    commands: Option<Vec<commands::Command>>,
    robust_access: bool,
    #[serde(default)]
    depth_rules: DepthRules,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub(crate) struct DepthRules {
    unrestricted_range: bool,
    clamp_zero_one: bool,
}

same_fields!(DepthRules, plan::DepthRules: unrestricted_range, clamp_zero_one);

impl From<plan::Plan> for Plan {
    fn from(whole: plan::Plan) -> Self {
        Self {
            commands: Some(convert_all(whole.commands)),
            modules: convert_all(whole.modules),
            buffers: convert_all(whole.buffers),
            images: convert_all(whole.images),
            samplers: convert_all(whole.samplers),
            acceleration_structures: convert_all(whole.acceleration_structures),
            passes: convert_all(whole.passes),
            robust_access: whole.robust_access,
            depth_rules: whole.depth_rules.into(),
        }
    }
}

impl From<Plan> for plan::Plan {
    fn from(whole: Plan) -> Self {
        let commands = match whole.commands {
            Some(commands) => convert_all(commands),
            None => (0..whole.passes.len()).map(plan::Command::Run).collect(),
        };
        Self {
            commands,
            modules: convert_all(whole.modules),
            buffers: convert_all(whole.buffers),
            images: convert_all(whole.images),
            samplers: convert_all(whole.samplers),
            acceleration_structures: convert_all(whole.acceleration_structures),
            passes: convert_all(whole.passes),
            robust_access: whole.robust_access,
            depth_rules: whole.depth_rules.into(),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "Module")]
#[serde(expecting = "struct Module")]
pub(crate) struct StoredModule {
    words: Vec<u32>,
}

impl From<plan::Module> for StoredModule {
    fn from(module: plan::Module) -> Self {
        Self {
            words: module.words,
        }
    }
}

impl From<StoredModule> for plan::Module {
    fn from(module: StoredModule) -> Self {
        Self {
            words: module.words,
        }
    }
}
