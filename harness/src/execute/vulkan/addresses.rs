//! Swaps the addresses that a plan holds for the device's own, and back.

use super::scope::Scope;
use crate::model::plan::{self, Plan};
use ash::vk;
use std::ops::RangeInclusive;

/// Where each of a plan's buffers lies on the device, up to the address just past its end. It is
/// empty for a plan that holds no address.
#[derive(Default)]
pub(super) struct DeviceAddresses(Vec<RangeInclusive<u64>>);

impl DeviceAddresses {
    /// `buffers` are the plan's, created with the usage for addresses if it holds any.
    pub fn new(scope: &Scope, plan: &Plan, buffers: &[vk::Buffer]) -> DeviceAddresses {
        if !plan.has_addresses() {
            return DeviceAddresses::default();
        }
        let place = |(buffer, &raw): (&plan::Buffer, &vk::Buffer)| {
            let info = vk::BufferDeviceAddressInfo::default().buffer(raw);
            // SAFETY: the buffer is bound and has the usage, and the plan was admitted, so the
            // device has bufferDeviceAddress.
            let start = unsafe { scope.raw().get_buffer_device_address(&info) };
            start..=start + buffer.data.len() as u64
        };
        DeviceAddresses(plan.buffers.iter().zip(buffers).map(place).collect())
    }

    /// Puts the device's addresses in place of the plan's, at the offsets `places` of `bytes`.
    pub fn make_real(&self, bytes: &mut [u8], places: &[usize]) {
        for &at in places {
            if let Some((buffer, offset)) = plan::Buffer::addressed(bytes, at)
                && let Some(range) = self.0.get(buffer)
            {
                let real = range.start() + offset;
                bytes[at..at + 8].copy_from_slice(&real.to_le_bytes());
            }
        }
    }

    /// Puts the plan's addresses back, at each of `places` that still points into a buffer.
    /// A number there that only looks like one of them loses its top bit, so that it matches none.
    pub fn make_nominal(&self, bytes: &mut [u8], places: &[usize]) {
        for &at in places {
            let Some(place) = bytes[at..].first_chunk_mut::<8>() else {
                continue;
            };
            let real = u64::from_le_bytes(*place);
            // One buffer's end may be the next one's start, which is the likelier meaning.
            let holders = self
                .0
                .iter()
                .enumerate()
                .filter(|(_, range)| range.contains(&real));
            if let Some((buffer, range)) = holders.max_by_key(|(_, range)| range.start()) {
                *place = (plan::Buffer::address(buffer) + (real - range.start())).to_le_bytes();
            } else if plan::Buffer::addressed(place, 0).is_some_and(|it| it.0 < self.0.len()) {
                *place = (real & (u64::MAX >> 1)).to_le_bytes();
            }
        }
    }
}
