//! A compute pass: its pipeline and its dispatch.

use super::Result;
use super::descriptors::Bound;
use super::post_mortem::Call;
use super::scope::Scope;
use super::shaders::Stages;
use ash::vk;

pub(super) struct Dispatch {
    pipeline: vk::Pipeline,
    base: [u32; 3],
    groups: [u32; 3],
}

impl Dispatch {
    pub fn new(
        scope: &mut Scope,
        stages: &Stages,
        layout: vk::PipelineLayout,
        base: [u32; 3],
        groups: [u32; 3],
    ) -> Result<Dispatch> {
        let flags = match base {
            [0, 0, 0] => vk::PipelineCreateFlags::empty(),
            _ => vk::PipelineCreateFlags::DISPATCH_BASE,
        };
        let _call = Call::start("vkCreateComputePipelines");
        let created = stages.with_infos(|stages| {
            let info = vk::ComputePipelineCreateInfo::default()
                .flags(flags)
                .stage(stages[0])
                .layout(layout);
            // SAFETY: the structure borrows what it points to, and the scope owns its handles.
            unsafe {
                scope
                    .raw()
                    .create_compute_pipelines(vk::PipelineCache::null(), &[info], None)
            }
        });
        let pipeline = scope.own_pipeline("vkCreateComputePipelines", created)?;
        Ok(Dispatch {
            pipeline,
            base,
            groups,
        })
    }

    pub fn record(&self, scope: &Scope, bound: &Bound) -> Result<()> {
        bound.bind(scope, vk::PipelineBindPoint::COMPUTE, self.pipeline)?;
        let (raw, commands, [x, y, z]) = (scope.raw(), scope.commands(), self.groups);
        // SAFETY: the command buffer is recording, with the pipeline and its descriptors bound.
        unsafe {
            match self.base {
                [0, 0, 0] => raw.cmd_dispatch(commands, x, y, z),
                [base_x, base_y, base_z] => {
                    raw.cmd_dispatch_base(commands, base_x, base_y, base_z, x, y, z)
                }
            }
        }
        Ok(())
    }
}
