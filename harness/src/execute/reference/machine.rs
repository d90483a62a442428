//! The state of one plan's run, and its commands.

use super::Patience;
use super::choices::{Choice, Chooser};
use super::group::Group;
use super::image::Codec;
use super::memory::{Aliases, Clock, History, Memory, Storage};
use super::program::{Key, Program};
use super::report::{Name, Origin};
use super::stop::{Result, Stop, Violation, unsupported};
use super::value::{MAX_SITE, Value};
use super::{graphics, rays};
use crate::model::plan::*;
use crate::spirv::Index;
use rspirv::spirv::{BuiltIn, Capability};
use std::collections::HashMap;
use std::rc::Rc;
use std::time::Instant;

/// The steps between two looks at the time.
const STEPS_BETWEEN_CHECKS: u32 = 1 << 12;

pub(super) struct Machine<'a> {
    pub plan: &'a Plan,
    pub chooser: Chooser,
    /// For the shaders that require none.
    pub subgroup_size: u32,
    /// Of a vertex's place in a pixel.
    pub subpixel_bits: u32,
    /// The buffers, then the images, then the images' stencils.
    pub memories: Vec<Memory>,
    /// For each image.
    pub codecs: Rc<[Codec]>,
    pub clock: Clock,
    pub aliases: Aliases,
    pub indices: Vec<Index>,
    /// The shader that each range of sites belongs to, in order.
    pub origins: Vec<Origin>,
    pub warnings: Vec<Violation>,
    /// The pass that is running.
    pub pass: &'a Pass,
    /// The record of the ray tracing shader that is running.
    pub shader_record: Vec<u8>,
    /// The layer that the running fragments read of an input attachment.
    pub layer: u32,
    pass_index: usize,
    programs: HashMap<(usize, usize), Rc<Program>>,
    deadline: Instant,
    steps_left: u64,
    steps_until_check: u32,
}

impl<'a> Machine<'a> {
    /// `pass` is any pass, for a plan that runs none.
    pub fn new(
        plan: &'a Plan,
        pass: &'a Pass,
        choice: Choice,
        subgroup_size: u32,
        subpixel_bits: u32,
        patience: Patience,
    ) -> Machine<'a> {
        let buffer = |it: &Buffer| Memory::new(it.name.clone(), it.data.clone(), Storage::Buffer);
        let image = |it: &Image| {
            Memory::new(
                it.name.clone(),
                vec![0; it.bytes() as usize],
                Storage::Image,
            )
        };
        let stencil = |it: &Image| {
            let size = if it.format.has_second_aspect() {
                it.bytes() as usize / it.format.bytes()
            } else {
                0
            };
            Memory::new(
                format!("{}.stencil", it.name),
                vec![0; size],
                Storage::Image,
            )
        };
        let images = plan
            .images
            .iter()
            .map(image)
            .chain(plan.images.iter().map(stencil));
        Machine {
            plan,
            chooser: Chooser::new(choice),
            subgroup_size,
            subpixel_bits,
            memories: plan.buffers.iter().map(buffer).chain(images).collect(),
            codecs: plan.images.iter().map(|it| Codec::of(it.format)).collect(),
            clock: Clock::new(),
            aliases: Aliases::default(),
            indices: Vec::new(),
            origins: Vec::new(),
            warnings: Vec::new(),
            pass,
            shader_record: Vec::new(),
            layer: 0,
            pass_index: 0,
            programs: HashMap::new(),
            deadline: Instant::now() + patience.time,
            steps_left: patience.steps,
            steps_until_check: STEPS_BETWEEN_CHECKS,
        }
    }

    pub fn image_memory(&self, image: usize) -> usize {
        self.plan.buffers.len() + image
    }

    pub fn stencil_memory(&self, image: usize) -> usize {
        let has_own = self.plan.images[image].format.has_second_aspect();
        self.image_memory(image) + if has_own { self.plan.images.len() } else { 0 }
    }

    /// Counts one step of work.
    #[inline(always)]
    pub fn spend(&mut self) -> Result<()> {
        self.steps_until_check -= 1;
        if self.steps_until_check == 0 {
            self.steps_until_check = STEPS_BETWEEN_CHECKS;
            self.steps_left = self.steps_left.saturating_sub(STEPS_BETWEEN_CHECKS.into());
            if self.steps_left == 0 || Instant::now() > self.deadline {
                return Err(Stop::TimedOut);
            }
        }
        Ok(())
    }

    pub fn run(&mut self) -> Result<()> {
        let plan = self.plan;
        for module in &plan.modules {
            self.indices
                .push(Index::of(&module.words).map_err(Stop::Unsupported)?);
        }
        for (index, image) in plan.images.iter().enumerate() {
            match &image.initial {
                ImageContents::Texels(texels) => {
                    let memory = self.image_memory(index);
                    self.memories[memory].write_bytes(0, texels);
                }
                ImageContents::Cleared(value) => {
                    (0..image.mip_levels).try_for_each(|level| self.clear(index, level, *value))?;
                }
            }
        }
        plan.commands
            .iter()
            .try_for_each(|command| self.command(command))
    }

    fn command(&mut self, command: &Command) -> Result<()> {
        let first_level = |image: usize| self.plan.images[image].level_bytes(0) as usize;
        match *command {
            Command::Run(pass) => return self.run_pass(pass),
            Command::Clear {
                image,
                level,
                value,
            } => return self.clear(image, level, value),
            Command::Update {
                buffer,
                offset,
                ref data,
            } => self.memories[buffer].write_bytes(offset as usize, data),
            Command::CopyBuffer { from, to } => self.copy(from, to, usize::MAX),
            Command::CopyToImage { buffer, image } => {
                self.copy(buffer, self.image_memory(image), first_level(image))
            }
            Command::CopyFromImage { image, buffer } => {
                self.copy(self.image_memory(image), buffer, first_level(image))
            }
            Command::CopyImage { from, to } => {
                let (size, samples) = (first_level(from), self.plan.images[from].level_samples(0));
                self.copy(self.image_memory(from), self.image_memory(to), size);
                self.copy(
                    self.stencil_memory(from),
                    self.stencil_memory(to),
                    samples as usize,
                );
            }
        }
        Ok(())
    }

    fn copy(&mut self, from: usize, to: usize, most: usize) {
        if let Ok([source, target]) = self.memories.get_disjoint_mut([from, to]) {
            target.copy_from(source, most.min(source.bytes.len()).min(target.bytes.len()));
        }
    }

    fn run_pass(&mut self, index: usize) -> Result<()> {
        (self.pass, self.pass_index) = (&self.plan.passes[index], index);
        let shaders = 0..self.pass.shaders.len();
        let programs = shaders
            .map(|shader| self.program(shader))
            .collect::<Result<Vec<_>>>()?;
        self.watch_for_races(&programs);
        self.aliases = Aliases::of(self.pass, &self.indices);
        match &self.pass.work {
            Work::Dispatch { base, groups } => self.dispatch(&programs[0], *base, *groups),
            Work::Graphics(state) => graphics::draw(self, state, &programs),
            Work::TraceRays(state) => rays::trace(self, state, &programs),
        }
    }

    fn program(&mut self, shader_index: usize) -> Result<Rc<Program>> {
        let key = (self.pass_index, shader_index);
        if let Some(known) = self.programs.get(&key) {
            return Ok(known.clone());
        }
        let shader = &self.pass.shaders[shader_index];
        let start = self.origins.last().map_or(0, |last| last.sites.end);
        let end = start as usize + self.plan.modules[shader.module].words.len();
        if end > MAX_SITE as usize {
            return unsupported("modules of over 64 MiB in all");
        }
        self.origins.push(Origin {
            sites: start..end as u32,
            shader: shader.clone(),
        });
        let program = Rc::new(Program::decode(
            &self.indices[shader.module],
            self.pass,
            shader,
            start,
        )?);
        self.programs.insert(key, program.clone());
        Ok(program)
    }

    /// A pass sees all that earlier ones did, so each starts with no history.
    fn watch_for_races(&mut self, programs: &[Rc<Program>]) {
        let declares = |capabilities: &[Capability]| {
            let mut modules = self
                .pass
                .shaders
                .iter()
                .map(|shader| &self.indices[shader.module]);
            modules.any(|module| capabilities.iter().any(|&it| module.has_capability(it)))
        };
        use Capability::*;
        let has_small_accesses = declares(&[
            StorageBuffer8BitAccess,
            UniformAndStorageBuffer8BitAccess,
            StorageBuffer16BitAccess,
            UniformAndStorageBuffer16BitAccess,
        ]);
        let grain = if has_small_accesses { 1 } else { 4 };
        let mut written: Vec<(usize, usize)> = Vec::new();
        if declares(&[PhysicalStorageBufferAddresses]) {
            written.extend((0..self.plan.buffers.len()).map(|buffer| (buffer, grain)));
        }
        for descriptor in programs.iter().flat_map(|program| &program.written) {
            written.push(match *descriptor {
                Descriptor::StorageBuffer(range) => (range.buffer, grain),
                Descriptor::StorageTexelBuffer(buffer, _) => (buffer, 1),
                Descriptor::StorageImage(view) => (
                    self.image_memory(view.image),
                    self.plan.images[view.image].format.bytes(),
                ),
                _ => continue,
            });
        }
        self.memories
            .iter_mut()
            .for_each(|memory| memory.history = None);
        // The finest grain that a memory needs comes last.
        written.sort_by_key(|&(_, grain)| std::cmp::Reverse(grain));
        for (memory, grain) in written {
            self.memories[memory].history = Some(History::new(grain));
        }
    }

    fn dispatch(&mut self, program: &Rc<Program>, base: [u32; 3], counts: [u32; 3]) -> Result<()> {
        let mut group = Group::for_workgroup(self, program)?;
        for index in self.chooser.schedule(volume(counts)) {
            let place = position(index, counts);
            let id = [0, 1, 2].map(|axis| base[axis] + place[axis]);
            group.start_workgroup(self, id, counts, |_| None)?;
            group.run(self, &mut super::group::no_services)?;
        }
        Ok(())
    }
}

pub(super) fn volume(size: [u32; 3]) -> usize {
    size.iter()
        .fold(1, |product, &side| product.saturating_mul(side as usize))
}

/// The place in a box that has this index, with x running fastest.
pub(super) fn position(index: usize, size: [u32; 3]) -> [u32; 3] {
    let [width, height, _] = size.map(|side| side as usize);
    [
        index % width,
        index / width % height,
        index / width / height,
    ]
    .map(|it| it as u32)
}

impl Group {
    /// Starts a workgroup of a compute, task or mesh shader. `other_input` gives the builtins that
    /// are not about workgroups.
    pub fn start_workgroup(
        &mut self,
        machine: &mut Machine,
        id: [u32; 3],
        counts: [u32; 3],
        other_input: impl Fn(BuiltIn) -> Option<u32>,
    ) -> Result<()> {
        let size = self.program.workgroup_size;
        let names = (0..volume(size)).map(|index| Name::InWorkgroup {
            local: position(index, size),
            workgroup: id,
        });
        self.start(machine, names, |index, port, _| {
            let Key::BuiltIn(builtin, axis) = port.key else {
                return None;
            };
            let local = position(index, size);
            Some(Value::exact(match builtin {
                BuiltIn::NumWorkgroups => counts[axis],
                BuiltIn::WorkgroupSize => size[axis],
                BuiltIn::WorkgroupId => id[axis],
                BuiltIn::LocalInvocationId => local[axis],
                BuiltIn::LocalInvocationIndex => index as u32,
                BuiltIn::GlobalInvocationId => {
                    id[axis].wrapping_mul(size[axis]).wrapping_add(local[axis])
                }
                other => other_input(other)?,
            }))
        })
    }
}
