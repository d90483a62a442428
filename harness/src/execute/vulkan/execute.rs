//! One plan from start to readback.

use super::device::{Flavour, LogicalDevice, RAY_TRACING};
use super::passes::Prepared;
use super::resources::Resources;
use super::scope::Scope;

use super::{Result, VulkanInstance, shaders, validation};
use crate::model::device::DeviceInfo;
use crate::model::plan::{Command, Execution, Pass, Plan, Readback, Work};

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::sync::{Mutex, OnceLock};

/// Runs plans on one physical device, from any number of a worker's threads.
pub(crate) struct Engine {
    instance: VulkanInstance,
    info: DeviceInfo,
    /// A device for each [`Flavour`], created when a plan first needs it.
    devices: Mutex<HashMap<Flavour, &'static OnceLock<Result<LogicalDevice>>>>,
}

impl Engine {
    pub fn new(instance: VulkanInstance, info: DeviceInfo) -> std::result::Result<Engine, String> {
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

    /// Runs a plan that was admitted for this device, with these `module_needs`.
    pub fn execute(&self, plan: &Plan, module_needs: &[String]) -> Execution {
        match validation::capture(|| self.run(plan, self.flavour(plan, module_needs))) {
            // Errors that follow the loss of a device are its consequence.
            (Err(lost @ Execution::DeviceLost(_)), _) => lost,
            (_, errors) if !errors.is_empty() => Execution::Invalid(errors),
            (Ok(readback), _) => Execution::Finished(readback),
            (Err(early_end), _) => early_end,
        }
    }

    fn device(&self, flavour: Flavour) -> Result<&LogicalDevice> {
        let mut devices = self.devices.lock().unwrap();
        let slot = *devices
            .entry(flavour)
            .or_insert_with(|| Box::leak(Box::default()));
        // Plans for the devices that exist need not wait while this one is created.
        drop(devices);
        slot.get_or_init(|| LogicalDevice::new(&self.instance, &self.info, flavour))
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
