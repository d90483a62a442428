//! One plan from start to readback.

use super::device::{Device, Flavour, RAY_TRACING};
use super::passes::Prepared;
use super::resources::Resources;
use super::scope::Scope;

use super::{Instance, Result, shaders, validation};
use crate::model::device::DeviceInfo;
use crate::model::plan::{Command, Execution, Pass, Plan, Readback, Work};

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Mutex, OnceLock};

pub(crate) struct Engine {
    instance: Instance,
    info: DeviceInfo,
    /// One for each [`Flavour`], created when a plan first needs it.
    devices: Mutex<HashMap<Flavour, &'static OnceLock<Result<Device>>>>,
}

impl Engine {
    pub fn new(instance: Instance, info: DeviceInfo) -> std::result::Result<Engine, String> {
        if !info.has("VK_VERSION_1_2") {
            let [major, minor, _] = info.api_version;
            return Err(format!(
                "{} has Vulkan {major}.{minor}, and shaderproof needs 1.2",
                info.name
            ));
        }
        let engine = Engine {
            instance,
            info,
            devices: Default::default(),
        };
        // A device that cannot be opened is no case's fault, so that is found out now.
        match validation::capture(|| engine.device(Flavour::default()).map(|_| ())) {
            (Ok(()), _) => Ok(engine),
            (Err(why), errors) => Err(format!(
                "cannot open {}: {why:?}\n{}",
                engine.info.name,
                errors.join("\n")
            )),
        }
    }

    /// The plan was admitted for this device, with these `module_needs`.
    pub fn execute(&self, plan: &Plan, module_needs: &[String]) -> Execution {
        match validation::capture(|| self.run(plan, self.flavour(plan, module_needs))) {
            // Errors that follow the loss of a device are its consequence.
            (Err(lost @ Execution::DeviceLost(_)), _) => lost,
            (_, errors) if !errors.is_empty() => Execution::Invalid(errors),
            (result, _) => result.map_or_else(|early| early, Execution::Finished),
        }
    }

    fn device(&self, flavour: Flavour) -> Result<&Device> {
        let mut devices = self.devices.lock().unwrap();
        let slot = *devices
            .entry(flavour)
            .or_insert_with(|| Box::leak(Box::default()));
        // Plans for the devices that exist need not wait while this one is created.
        drop(devices);
        slot.get_or_init(|| Device::new(&self.instance, &self.info, flavour))
            .as_ref()
            .map_err(Clone::clone)
    }

    fn flavour(&self, plan: &Plan, module_needs: &[String]) -> Flavour {
        let needs = |name: &str| module_needs.iter().any(|need| need == name);
        Flavour {
            robust: plan.robust_access,
            density_maps: self.info.has("fragmentDensityMap")
                && (plan.passes.iter().any(reads_density_map) || needs("fragmentDensityMap")),
            rays: !plan.acceleration_structures.is_empty() || RAY_TRACING.into_iter().any(needs),
            depth_rules: plan.depth_rules,
        }
    }

    fn run(&self, plan: &Plan, flavour: Flavour) -> Result<Readback> {
        let scope = &mut Scope::new(self.device(flavour)?)?;
        let modules: Vec<_> = plan
            .modules
            .iter()
            .map(|module| shaders::module(scope, &module.words))
            .collect::<Result<_>>()?;
        let resources = Resources::new(scope, plan)?;
        let mut prepared = HashMap::new();
        for command in &plan.commands {
            scope.barrier();
            let &Command::Run(index) = command else {
                resources.transfer(scope, command)?;
                continue;
            };
            let pass = &plan.passes[index];
            if reads_density_map(pass) {
                // The driver may read the map on the host, while the render pass is recorded.
                scope.submit()?;
                scope.begin()?;
            }
            let pass = match prepared.entry(index) {
                Entry::Occupied(earlier) => earlier.into_mut(),
                Entry::Vacant(first) => {
                    first.insert(Prepared::new(scope, pass, &modules, &resources)?)
                }
            };
            pass.record(scope, &resources)?;
        }
        scope.barrier();
        resources.read_back(scope)
    }
}

fn reads_density_map(pass: &Pass) -> bool {
    matches!(&pass.work, Work::Graphics(graphics) if graphics.density_map.is_some())
}
