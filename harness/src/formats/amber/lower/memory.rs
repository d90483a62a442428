//! Where each of a script's buffers lives while the plan runs.
//!
//! In Amber a buffer is bytes on the host, which each run uploads as a buffer or as an image and
//! then reads back. A plan stays on the device. So a script's buffer gets a plan's buffer, an
//! image, or both, and a copy is added where it changes from the one use to the other.
//!
//! A check needs the contents at its place in the script. It looks at the resource itself, unless
//! a later command writes that. Then, just before the write, the contents are copied aside:
//!
//! ```text
//! RUN first                   Run(0)
//! EXPECT out IDX 0 EQ 1       CopyBuffer { out → "out at line 2" }
//! RUN second                  Run(1)
//! EXPECT out IDX 0 EQ 2       `out` itself is read back
//! ```

use super::contents::{blank_image, describe, first_contents, image_contents};
use crate::formats::amber::script::{Buffer, Contents};
use crate::model::plan::{self, *};
use std::borrow::Cow;
use std::collections::HashMap;
use std::rc::Rc;

type Result<T> = std::result::Result<T, String>;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Access {
    Read,
    Write,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Resource {
    Buffer(usize),
    Image(usize),
}

/// A buffer's contents at one place in the script.
#[derive(Clone)]
pub(in super::super) struct Snapshot {
    place: Place,
    pub size: usize,
    format: Option<Format>,
    line: usize,
}

#[derive(Clone)]
enum Place {
    /// No device has written them.
    Host(Rc<Vec<u8>>),
    Device(Resource),
}

impl Snapshot {
    /// Whether a command on the device may have written these contents.
    pub fn is_from_device(&self) -> bool {
        matches!(self.place, Place::Device(_))
    }

    /// Exactly [`Snapshot::size`] bytes, laid out as the buffer's elements are.
    pub fn bytes<'a>(&'a self, readback: &'a Readback) -> Cow<'a, [u8]> {
        let mut bytes: Cow<[u8]> = match &self.place {
            Place::Host(bytes) => bytes[..].into(),
            Place::Device(Resource::Buffer(index)) => readback.buffers[*index][..].into(),
            Place::Device(Resource::Image(index)) => match self.format {
                Some(format) if format.has_second_aspect() => {
                    interleave(format, &readback.images[*index]).into()
                }
                _ => readback.images[*index].data[..].into(),
            },
        };
        if bytes.len() != self.size {
            bytes.to_mut().resize(self.size, 0);
        }
        bytes
    }
}

/// Each depth with its stencil after it. A 24-bit depth has its stencil in its word's top byte.
fn interleave(format: Format, texels: &Texels) -> Vec<u8> {
    let depth_bytes = usize::from(format.components()[0].bits / 8);
    let mut bytes = Vec::new();
    for (depth, &stencil) in texels
        .data
        .chunks_exact(format.bytes())
        .zip(&texels.stencil)
    {
        bytes.extend(&depth[..depth_bytes]);
        bytes.push(stencil);
    }
    bytes
}

/// The copies of one of the script's buffers.
#[derive(Default)]
struct Copies {
    size: usize,
    /// The contents, while no device has written them. They are made when they are first needed.
    host: Option<Rc<Vec<u8>>>,
    buffer: Option<usize>,
    image: Option<usize>,
    /// Those of the plan's resources that hold the latest contents.
    current: Vec<Resource>,
    is_on_device_only: bool,
    is_used: bool,
}

pub(super) struct Memory<'a> {
    declared: &'a [Buffer],
    copies: Vec<Copies>,
    pub plan: Plan,
    snapshots: Vec<Snapshot>,
    /// The snapshots that look at a resource which a later command may still write.
    open_snapshots: Vec<usize>,
    bytes_left: u64,
    /// Why this machine cannot hold the buffers, if that is what ended the lowering.
    pub shortage: Option<String>,
}

impl<'a> Memory<'a> {
    pub fn new(declared: &'a [Buffer], plan: Plan) -> Memory<'a> {
        let copies = |buffer: &Buffer| Copies {
            size: buffer.count.saturating_mul(buffer.element().size),
            ..Copies::default()
        };
        Memory {
            declared,
            copies: declared.iter().map(copies).collect(),
            plan,
            snapshots: Vec::new(),
            open_snapshots: Vec::new(),
            bytes_left: MAX_RESOURCE_BYTES,
            shortage: None,
        }
    }

    pub fn size(&self, own: usize) -> usize {
        self.copies[own].size
    }

    /// Counts bytes against the limit, before they are allocated.
    pub fn reserve(&mut self, bytes: u64) -> Result<()> {
        let left = self.bytes_left.checked_sub(bytes);
        self.bytes_left = left.ok_or("the script's buffers and images pass the limit of 2 GiB")?;
        check_memory(MAX_RESOURCE_BYTES - self.bytes_left)
            .inspect_err(|why| self.shortage = Some(why.clone()))
    }

    /// The contents of a buffer, unless only the device knows them.
    pub fn host(&mut self, own: usize) -> Result<Option<Rc<Vec<u8>>>> {
        let copies = &self.copies[own];
        if copies.host.is_none() && !copies.is_on_device_only {
            let size = copies.size as u64;
            self.reserve(size)?;
            self.copies[own].host = Some(Rc::new(first_contents(&self.declared[own])?));
        }
        Ok(self.copies[own].host.clone())
    }

    /// Adds a buffer to the plan that the script does not name. Its size is already reserved.
    pub fn add_buffer(&mut self, name: String, data: Vec<u8>) -> usize {
        self.plan.buffers.push(plan::Buffer {
            name,
            data,
            ..Default::default()
        });
        self.plan.buffers.len() - 1
    }

    /// The plan's buffer for one of the script's, with the latest contents.
    pub fn buffer(&mut self, own: usize, access: Access) -> Result<usize> {
        let Buffer { name, .. } = &self.declared[own];
        if self.size(own) == 0 {
            return Err(format!("`{name}` is empty, so it cannot be bound"));
        }
        let index = match self.copies[own].buffer {
            Some(index) if self.copies[own].current.contains(&Resource::Buffer(index)) => index,
            _ => self.refresh_buffer(own)?,
        };
        self.note_use(own, Resource::Buffer(index), access)?;
        Ok(index)
    }

    fn refresh_buffer(&mut self, own: usize) -> Result<usize> {
        let (host, size) = (self.host(own)?, self.size(own));
        let known = self.copies[own]
            .buffer
            .filter(|&it| self.plan.buffers[it].data.len() == size);
        let buffer = match (known, &host) {
            (Some(buffer), _) => {
                self.before_writing(Resource::Buffer(buffer))?;
                if let Some(bytes) = host {
                    self.update(buffer, 0, bytes.to_vec())?;
                }
                buffer
            }
            // The host's copy goes once the device writes, so the first is not counted twice.
            (None, Some(bytes)) => self.add_buffer(self.declared[own].name.clone(), bytes.to_vec()),
            (None, None) => self.blank_buffer(own)?,
        };
        match self.copies[own].current.first() {
            _ if !self.copies[own].is_on_device_only => {}
            Some(&from) => self.transfer(from, Resource::Buffer(buffer))?,
            None => unreachable!("what only the device knows lies in one of its resources"),
        }
        self.copies[own].buffer = Some(buffer);
        Ok(buffer)
    }

    fn blank_buffer(&mut self, own: usize) -> Result<usize> {
        self.reserve(self.size(own) as u64)?;
        Ok(self.add_buffer(self.declared[own].name.clone(), vec![0; self.size(own)]))
    }

    /// The plan's image for one of the script's buffers, with the latest contents.
    pub fn image(&mut self, own: usize, access: Access) -> Result<usize> {
        let index = match self.copies[own].image {
            Some(index) if self.copies[own].current.contains(&Resource::Image(index)) => index,
            Some(index) => {
                let from = Resource::Buffer(self.buffer(own, Access::Read)?);
                self.transfer(from, Resource::Image(index))?;
                index
            }
            None => self.first_image(own)?,
        };
        self.copies[own].image = Some(index);
        self.note_use(own, Resource::Image(index), access)?;
        Ok(index)
    }

    fn first_image(&mut self, own: usize) -> Result<usize> {
        let declared = &self.declared[own];
        let mut image = describe(declared)?;
        let is_blank = declared.contents == Contents::Unwritten && self.copies[own].host.is_none();
        if is_blank || self.copies[own].is_on_device_only {
            self.reserve(image.bytes())?;
        } else if let Some(bytes) = self.host(own)? {
            self.reserve(image.bytes().saturating_sub(bytes.len() as u64))?;
            image.initial = image_contents(&image, declared, &bytes);
        }
        self.plan.images.push(image);
        let index = self.plan.images.len() - 1;
        if self.copies[own].is_on_device_only {
            self.transfer(self.copies[own].current[0], Resource::Image(index))?;
        }
        Ok(index)
    }

    fn note_use(&mut self, own: usize, resource: Resource, access: Access) -> Result<()> {
        if access == Access::Write {
            self.before_writing(resource)?;
            let copies = &mut self.copies[own];
            (copies.host, copies.is_on_device_only) = (None, true);
            copies.current.clear();
        }
        let copies = &mut self.copies[own];
        copies.is_used = true;
        if !copies.current.contains(&resource) {
            copies.current.push(resource);
        }
        Ok(())
    }

    fn update(&mut self, buffer: usize, offset: usize, data: Vec<u8>) -> Result<()> {
        self.reserve(data.len() as u64)?;
        self.plan.commands.push(Command::Update {
            buffer,
            offset: offset as u64,
            data,
        });
        Ok(())
    }

    fn transfer(&mut self, from: Resource, to: Resource) -> Result<()> {
        self.before_writing(to)?;
        self.plan.commands.push(match (from, to) {
            (Resource::Buffer(from), Resource::Buffer(to)) => Command::CopyBuffer { from, to },
            (Resource::Image(from), Resource::Image(to)) => Command::CopyImage { from, to },
            (Resource::Buffer(buffer), Resource::Image(image)) => {
                Command::CopyToImage { buffer, image }
            }
            (Resource::Image(image), Resource::Buffer(buffer)) => {
                Command::CopyFromImage { image, buffer }
            }
        });
        Ok(())
    }

    /// Writes bytes into a buffer, which grows if they reach past its end.
    pub fn write(&mut self, own: usize, offset: usize, bytes: &[u8]) -> Result<()> {
        let (host, end) = (self.host(own)?, offset + bytes.len());
        self.copies[own].is_used = true;
        if end > self.size(own) {
            self.reserve((end - self.size(own)) as u64)?;
            self.copies[own].size = end;
            self.copies[own].buffer = None;
        }
        if host.is_none() || self.copies[own].buffer.is_some() {
            let buffer = self.buffer(own, Access::Read)?;
            self.before_writing(Resource::Buffer(buffer))?;
            self.update(buffer, offset, bytes.to_vec())?;
        }
        drop(host);
        let copies = &mut self.copies[own];
        copies.current = Vec::from_iter(copies.buffer.map(Resource::Buffer));
        if let Some(host) = &mut copies.host {
            let (is_shared, size) = (Rc::strong_count(host) > 1, copies.size);
            let contents = Rc::make_mut(host);
            contents.resize(size, 0);
            contents[offset..end].copy_from_slice(bytes);
            // A snapshot keeps the old contents.
            self.reserve(if is_shared { size as u64 } else { 0 })?;
        }
        Ok(())
    }

    /// `COPY from TO to`.
    pub fn copy(&mut self, from: usize, to: usize) -> Result<()> {
        self.check_is_written(from)?;
        if self.size(from) != self.size(to) {
            return Err("the buffers of this copy differ in size".into());
        }
        if let Some(bytes) = self.host(from)? {
            let copies = &mut self.copies[to];
            (copies.host, copies.is_on_device_only, copies.is_used) = (Some(bytes), false, true);
            copies.current.clear();
            return Ok(());
        }
        let source = self.copies[from].current[0];
        let target = match source {
            Resource::Image(_) if self.declared[from].declared == self.declared[to].declared => {
                Resource::Image(self.image(to, Access::Write)?)
            }
            _ => Resource::Buffer(self.buffer(to, Access::Write)?),
        };
        self.transfer(source, target)
    }

    fn check_is_written(&self, own: usize) -> Result<()> {
        let Buffer {
            name,
            contents,
            samples,
            ..
        } = &self.declared[own];
        if *samples > 1 {
            Err(format!(
                "`{name}` is multisampled, so it cannot be read: resolve it"
            ))
        } else if *contents == Contents::Unwritten && !self.copies[own].is_used {
            Err(format!("nothing has written `{name}` yet"))
        } else {
            Ok(())
        }
    }

    /// Keeps the buffer's present contents for a check. Returns the snapshot's index.
    pub fn snapshot(&mut self, own: usize, line: usize) -> Result<usize> {
        self.check_is_written(own)?;
        let place = match self.host(own)? {
            Some(bytes) => Place::Host(bytes),
            None => {
                self.open_snapshots.push(self.snapshots.len());
                Place::Device(self.copies[own].current[0])
            }
        };
        self.snapshots.push(Snapshot {
            place,
            size: self.size(own),
            format: self.declared[own].declared.format(),
            line,
        });
        Ok(self.snapshots.len() - 1)
    }

    /// Copies a resource aside, if a check has yet to see what it holds now.
    fn before_writing(&mut self, resource: Resource) -> Result<()> {
        let snapshots = &self.snapshots;
        let looks_at = |index: &mut usize| match snapshots[*index].place {
            Place::Device(seen) => seen == resource,
            Place::Host(_) => false,
        };
        let waiting: Vec<_> = self.open_snapshots.extract_if(.., looks_at).collect();
        let Some(&first) = waiting.first() else {
            return Ok(());
        };
        let kept = self.duplicate(resource, &format!("at line {}", self.snapshots[first].line))?;
        for index in waiting {
            self.snapshots[index].place = Place::Device(kept);
        }
        Ok(())
    }

    /// A new image with the present contents of the first mip level of another.
    pub fn duplicate_image(&mut self, image: usize, remark: &str) -> Result<usize> {
        self.duplicate(Resource::Image(image), remark)?;
        Ok(self.plan.images.len() - 1)
    }

    fn duplicate(&mut self, resource: Resource, remark: &str) -> Result<Resource> {
        let copy = match resource {
            Resource::Buffer(index) => {
                let original = &self.plan.buffers[index];
                let (name, size) = (format!("{} {remark}", original.name), original.data.len());
                self.reserve(size as u64)?;
                Resource::Buffer(self.add_buffer(name, vec![0; size]))
            }
            Resource::Image(index) => {
                let Image {
                    ref name,
                    format,
                    kind,
                    extent,
                    samples,
                    ..
                } = self.plan.images[index];
                let image = blank_image(format!("{name} {remark}"), format, kind, extent);
                let image = Image { samples, ..image };
                self.reserve(image.bytes())?;
                self.plan.images.push(image);
                Resource::Image(self.plan.images.len() - 1)
            }
        };
        self.transfer(resource, copy)?;
        Ok(copy)
    }

    /// Returns the plan, which reads back what the snapshots look at.
    pub fn finish(mut self) -> (Plan, Vec<Snapshot>) {
        for snapshot in &self.snapshots {
            match snapshot.place {
                Place::Host(_) => {}
                Place::Device(Resource::Buffer(index)) => self.plan.buffers[index].read_back = true,
                Place::Device(Resource::Image(index)) => self.plan.images[index].read_back = true,
            }
        }
        // The copies that one line makes in each round of a REPEAT must be told apart.
        let mut uses: HashMap<String, usize> = HashMap::new();
        let buffers = self.plan.buffers.iter_mut().map(|it| &mut it.name);
        for name in buffers.chain(self.plan.images.iter_mut().map(|it| &mut it.name)) {
            let count = uses.entry(name.clone()).or_default();
            *count += 1;
            if *count > 1 {
                *name = format!("{name} ({count})");
            }
        }
        (self.plan, self.snapshots)
    }
}
