//! Finds data races from the order that barriers and atomics give, whatever the schedule was.
//!
//! One [`Clock`] ticks at each barrier and each synchronising atomic, and every access is stamped
//! with it. A barrier moves its group's [`Order`] on, so that all earlier stamps are in the past:
//!
//! ```text
//! time 1   invocation 4 writes s[4]
//!          barrier                      time is 2, and shared memory is ordered until 2
//! time 2   invocation 0 reads s[4]      the write's 1 is below 2: no race
//! ```
//!
//! Where it is unsure it errs towards no race. An acquire follows every earlier release, on
//! whichever atomic, and availability and visibility are taken for granted.

use super::Shadow;
use crate::execute::reference::report::Name;
use crate::execute::reference::stop::Actor;
use crate::execute::reference::value::Site;
use rspirv::spirv::{MemorySemantics, Scope};
use std::collections::BTreeMap;
use std::ops::Range;

/// The kinds of memory that a barrier may order apart from one another.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in super::super) enum Storage {
    Buffer,
    Image,
    Shared,
    Output,
}

const SEMANTICS: [MemorySemantics; 4] = [
    MemorySemantics::UNIFORM_MEMORY,
    MemorySemantics::IMAGE_MEMORY,
    MemorySemantics::WORKGROUP_MEMORY,
    MemorySemantics::OUTPUT_MEMORY,
];

pub(in super::super) struct Invocation {
    pub name: Name,
    /// The numbers of its workgroup and its subgroup, over the whole plan.
    pub group: u32,
    pub subgroup: u32,
}

/// What the barriers of a workgroup, or of a subgroup, have ordered.
#[derive(Clone, Copy, Default)]
pub(in super::super) struct Order {
    /// For each [`Storage`], accesses before this time are in every member's past.
    until: [u32; 4],
    /// The times of the last memory barriers, which the next control barrier completes.
    fenced: [u32; 4],
    last_barrier: u32,
}

impl Order {
    pub fn fence(&mut self, semantics: MemorySemantics, now: u32) {
        for (fenced, storage) in self.fenced.iter_mut().zip(SEMANTICS) {
            if semantics.contains(storage) {
                *fenced = now;
            }
        }
    }

    pub fn barrier(&mut self, now: u32) {
        self.until = self.fenced;
        self.last_barrier = now;
    }
}

/// An invocation that is about to touch memory, with what is in its past.
pub(in super::super) struct Accessor<'a> {
    pub invocation: u32,
    pub group: &'a Order,
    pub subgroup: &'a Order,
    /// The time of the last atomic that it acquired through.
    pub acquired: u32,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Releaser {
    Invocation(u32),
    Group(u32),
}

pub(in super::super) struct Clock {
    pub now: u32,
    /// By number. No invocation has the number 0.
    pub invocations: Vec<Invocation>,
    /// For each release: the time until which it covers accesses, and its own.
    releases: BTreeMap<Releaser, Vec<(u32, u32)>>,
}

impl Clock {
    pub fn new() -> Clock {
        let nobody = Invocation {
            name: Name::Nobody,
            group: 0,
            subgroup: 0,
        };
        Clock {
            now: 1,
            invocations: vec![nobody],
            releases: BTreeMap::new(),
        }
    }

    pub fn tick(&mut self) -> u32 {
        self.now += 1;
        self.now
    }

    /// An atomic write publishes its invocation's accesses before `covers`, and its workgroup's up
    /// to the last barrier.
    pub fn release(&mut self, invocation: u32, group: &Order, covers: u32) {
        let own_group = Releaser::Group(self.invocations[invocation as usize].group);
        // An invocation needs a record of its own only for what its workgroup's does not cover.
        let covered = [
            (covers > group.last_barrier).then_some((Releaser::Invocation(invocation), covers)),
            Some((own_group, covers.min(group.last_barrier))),
        ];
        for (releaser, covers) in covered.into_iter().flatten() {
            let releases = self.releases.entry(releaser).or_default();
            if releases.last().is_none_or(|&(earlier, _)| earlier < covers) {
                releases.push((covers, self.now));
            }
        }
    }

    fn is_in_past(&self, earlier: &Visit, now: &Accessor, storage: Storage) -> bool {
        if earlier.invocation == 0 || earlier.invocation == now.invocation {
            return true;
        }
        let [other, own] =
            [earlier.invocation, now.invocation].map(|it| &self.invocations[it as usize]);
        // A read is over once a control barrier has passed, whatever memory that names.
        let is_ordered = |order: &Order| {
            earlier.time < order.until[storage as usize]
                || earlier.touch == Touch::Read && earlier.time < order.last_barrier
        };
        let is_released = |releaser| {
            let releases = self.releases.get(&releaser).map_or(&[][..], Vec::as_slice);
            let first = releases.partition_point(|&(covers, _)| covers <= earlier.time);
            releases
                .get(first)
                .is_some_and(|&(_, time)| time <= now.acquired)
        };
        other.group == own.group && is_ordered(now.group)
            || other.subgroup == own.subgroup && is_ordered(now.subgroup)
            || now.acquired > earlier.time
                && (is_released(Releaser::Invocation(earlier.invocation))
                    || is_released(Releaser::Group(other.group)))
    }

    /// Whether each of two atomics is within the other's scope.
    fn are_mutually_ordered(&self, a: &Visit, b: &Visit) -> bool {
        let [first, second] = [a, b].map(|it| &self.invocations[it.invocation as usize]);
        [a, b].iter().all(|visit| match visit.touch {
            Touch::AtomicRead(scope) | Touch::AtomicWrite(scope) => {
                match Scope::from_u32(scope.into()) {
                    Some(Scope::Invocation | Scope::ShaderCallKHR) => false,
                    Some(Scope::Subgroup) => first.subgroup == second.subgroup,
                    Some(Scope::Workgroup) => first.group == second.group,
                    _ => true,
                }
            }
            _ => false,
        })
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(in super::super) enum Touch {
    #[default]
    Read,
    Write,
    /// With the number of its scope.
    AtomicRead(u8),
    AtomicWrite(u8),
}

impl Touch {
    pub fn writes(self) -> bool {
        matches!(self, Touch::Write | Touch::AtomicWrite(_))
    }
}

/// One access to one place.
#[derive(Clone, Copy, Default, PartialEq)]
pub(in super::super) struct Visit {
    pub invocation: u32,
    pub time: u32,
    pub site: Site,
    pub touch: Touch,
    /// Whether it writes the very value that another invocation has written there.
    pub is_repeat: bool,
}

impl Visit {
    pub fn actor(self) -> Actor {
        let verb = match self.touch {
            Touch::Read => "read",
            Touch::Write => "written",
            Touch::AtomicRead(_) => "read atomically",
            Touch::AtomicWrite(_) => "written atomically",
        };
        Actor {
            verb,
            invocation: self.invocation,
            site: self.site,
        }
    }
}

pub(in super::super) struct Race {
    pub earlier: Visit,
    /// Whether every order of the two gives the same values.
    pub is_benign: bool,
}

/// The accesses that a later one to the same place may race with. Two of a kind are enough to have
/// one by another invocation.
#[derive(Clone, Copy, Default, PartialEq)]
struct Place {
    write: Visit,
    reads: [Visit; 2],
    atomics: [Visit; 2],
}

pub(in super::super) struct History {
    /// The bytes or cells in each place: the size of the smallest access.
    grain: usize,
    places: Shadow<Place>,
}

impl History {
    pub fn new(grain: usize) -> History {
        History {
            grain,
            places: Shadow::new(Place::default()),
        }
    }

    /// Records `visit`, whose `is_repeat` says whether it leaves the memory as it was. Returns the
    /// gravest race that it is in.
    pub fn record(
        &mut self,
        range: Range<usize>,
        mut visit: Visit,
        accessor: &Accessor,
        storage: Storage,
        clock: &Clock,
    ) -> Option<Race> {
        let mut gravest: Option<Race> = None;
        let is_silent = visit.touch == Touch::Write && visit.is_repeat;
        for index in range.start / self.grain..range.end.div_ceil(self.grain) {
            let place = self.places.get_mut(index);
            let is_past = |earlier: &Visit| clock.is_in_past(earlier, accessor, storage);
            visit.is_repeat = is_silent && !is_past(&place.write);
            for earlier in [&place.write]
                .into_iter()
                .chain(&place.reads)
                .chain(&place.atomics)
            {
                let conflicts =
                    earlier.invocation != 0 && (earlier.touch.writes() || visit.touch.writes());
                if !conflicts || clock.are_mutually_ordered(earlier, &visit) || is_past(earlier) {
                    continue;
                }
                let is_benign = is_silent || earlier.is_repeat && visit.touch == Touch::Read;
                if gravest
                    .as_ref()
                    .is_none_or(|known| known.is_benign && !is_benign)
                {
                    gravest = Some(Race {
                        earlier: *earlier,
                        is_benign,
                    });
                }
            }
            let pair = match visit.touch {
                Touch::Write => {
                    place.write = visit;
                    continue;
                }
                Touch::Read => &mut place.reads,
                _ => &mut place.atomics,
            };
            // An atomic read must not hide an atomic write.
            let replaces = |earlier: &Visit| visit.touch.writes() || !earlier.touch.writes();
            if replaces(&pair[0]) && is_past(&pair[0]) {
                pair[0] = visit;
            } else if replaces(&pair[1]) {
                pair[1] = visit;
            }
        }
        gravest
    }
}
