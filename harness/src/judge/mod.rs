//! Whether a readback is right: the rules of comparison, and goldens.

pub(crate) mod compare;
pub(crate) mod golden;
pub(crate) mod outputs;
