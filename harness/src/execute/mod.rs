//! What runs a plan. The runner sees only [`Executor`]. A [`worker::Pool`] is one: it sends plans
//! to [`vulkan`] in another process. The [`reference`] device is the other.

mod executor;
pub(crate) mod reference;
mod trace;
pub(crate) mod vulkan;
pub mod worker;

pub use executor::{DeathObserver, Executor, Isolation, UnexplainedDeath};
pub use trace::Trace;

pub(crate) use vulkan::{catalogue, is_device_feature};
