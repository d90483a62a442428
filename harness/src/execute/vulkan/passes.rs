//! A pass with its Vulkan objects, which are created once however often it runs.

use super::Result;
use super::compute::Dispatch;
use super::descriptors::Bound;
use super::draw::Drawing;
use super::rays::Trace;
use super::resources::Resources;
use super::scope::Scope;
use super::shaders::Stages;
use crate::model::plan::{Pass, Work};
use ash::vk;
use hlslc::builtins::Stage;

pub(super) struct Prepared<'p> {
    bound: Bound,
    work: PreparedWork<'p>,
}

enum PreparedWork<'p> {
    Dispatch(Dispatch),
    Drawing(Drawing<'p>),
    Trace(Trace),
}

impl<'p> Prepared<'p> {
    pub fn new(
        scope: &mut Scope,
        pass: &'p Pass,
        modules: &[vk::ShaderModule],
        resources: &Resources,
    ) -> Result<Prepared<'p>> {
        super::filtering::check(scope, pass, resources)?;
        let mut shaders = pass.shaders.clone();
        // A pipeline that discards its primitives may have no fragment stage.
        if matches!(&pass.work, Work::Graphics(graphics) if graphics.viewports.is_empty()) {
            shaders.retain(|shader| shader.stage != Stage::Pixel);
        }
        let stages = Stages::new(&shaders, modules)?;
        let bound = Bound::new(scope, pass, resources)?;
        let layout = bound.layout;
        let work = match &pass.work {
            Work::Dispatch { base, groups } => {
                PreparedWork::Dispatch(Dispatch::new(scope, &stages, layout, *base, *groups)?)
            }
            Work::Graphics(graphics) => {
                PreparedWork::Drawing(Drawing::new(scope, graphics, &stages, layout, resources)?)
            }
            Work::TraceRays(rays) => PreparedWork::Trace(Trace::new(scope, rays, &stages, layout)?),
        };
        Ok(Prepared { bound, work })
    }

    pub fn record(&self, scope: &mut Scope, resources: &Resources) -> Result<()> {
        match &self.work {
            PreparedWork::Dispatch(dispatch) => dispatch.record(scope, &self.bound),
            PreparedWork::Drawing(drawing) => drawing.record(scope, &self.bound, resources),
            PreparedWork::Trace(trace) => trace.record(scope, &self.bound),
        }
    }
}
