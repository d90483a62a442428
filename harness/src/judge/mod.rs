//! Whether a readback is right: the rules of comparison, goldens, and what the specification
//! allows.

pub(crate) mod allowed;
pub(crate) mod compare;
pub(crate) mod golden;
pub(crate) mod outputs;
