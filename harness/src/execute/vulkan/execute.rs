//! One plan from start to readback.

use super::descriptors::Bound;
use super::device::{Device, Flavour, RAY_TRACING};
use super::resources::Resources;
use super::scope::Scope;
use super::shaders::{self, Stages};
use super::{Instance, Result, draw, rays, validation};
use crate::model::device::DeviceInfo;
use crate::model::plan::{Execution, Pass, Plan, Readback, Work};

use ash::vk;
use std::sync::OnceLock;

pub(crate) struct Engine {
    instance: Instance,
    info: DeviceInfo,
    /// One for each [`Flavour`], created when a plan first needs it.
    devices: [[[OnceLock<Result<Device>>; 2]; 2]; 2],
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
        let Flavour {
            robust,
            density_maps,
            rays,
        } = flavour;
        let slot = &self.devices[usize::from(robust)][usize::from(density_maps)][usize::from(rays)];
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
        for pass in &plan.passes {
            scope.barrier();
            if reads_density_map(pass) {
                // The driver may read the map on the host, while the render pass is recorded.
                scope.submit()?;
                scope.begin()?;
            }
            let stages = Stages::new(&pass.shaders, &modules)?;
            let bound = Bound::new(scope, pass, &resources)?;
            match &pass.work {
                Work::Dispatch { base, groups } => {
                    dispatch(scope, &stages, &bound, *base, *groups)?
                }
                Work::Graphics(graphics) => {
                    draw::record(scope, graphics, &stages, &bound, &resources)?
                }
                Work::TraceRays(tracing) => rays::record(scope, tracing, &stages, &bound)?,
            }
        }
        scope.barrier();
        resources.read_back(scope)
    }
}

fn reads_density_map(pass: &Pass) -> bool {
    matches!(&pass.work, Work::Graphics(graphics) if graphics.density_map.is_some())
}

pub(super) fn dispatch(
    scope: &mut Scope,
    stages: &Stages,
    bound: &Bound,
    base: [u32; 3],
    [x, y, z]: [u32; 3],
) -> Result<()> {
    let has_base = base != [0; 3];
    let flags = if has_base {
        vk::PipelineCreateFlags::DISPATCH_BASE
    } else {
        vk::PipelineCreateFlags::empty()
    };
    let created = stages.with_infos(|stages| {
        let info = vk::ComputePipelineCreateInfo::default()
            .flags(flags)
            .stage(stages[0])
            .layout(bound.layout);
        // SAFETY: the structure borrows what it points to, and the scope owns its handles.
        unsafe {
            scope
                .raw()
                .create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
        }
    });
    let pipeline = scope.own_pipeline("vkCreateComputePipelines", created)?;
    bound.bind(scope, vk::PipelineBindPoint::COMPUTE, pipeline)?;
    // SAFETY: the command buffer is recording, with the pipeline and its descriptors bound.
    unsafe {
        match has_base {
            true => {
                scope
                    .raw()
                    .cmd_dispatch_base(scope.commands(), base[0], base[1], base[2], x, y, z)
            }
            false => scope.raw().cmd_dispatch(scope.commands(), x, y, z),
        }
    }
    Ok(())
}
