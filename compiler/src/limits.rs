//! Limits on the source's size. Past each comes an error that names it.

pub const SOURCE_BYTES: usize = 64 << 20;
/// Tokens before preprocessing, and after it. Memory grows with these, by up to some 200 bytes for each.
pub const TOKENS: usize = 8_000_000;
/// Names that are declared, in all scopes together.
pub const NAMES: usize = 1_000_000;
/// How deeply expressions, blocks and types may nest.
pub const NESTING: u32 = 256;
/// Operators in a row, as in `a + b + c`. They do not nest in the source, but do in the tree.
pub const OPERATOR_CHAIN: u32 = 8192;
/// The depth of an expression's tree, through the default arguments and templates that it uses.
pub const EXPRESSION_DEPTH: u32 = 10_000;
pub const MACRO_PARAMETERS: usize = 256;
/// Expressions, statements and declarations in all template instances and default arguments
/// together.
pub const REPEATED_NODES: usize = 4_000_000;
pub const TEMPLATE_DEPTH: u32 = 256;
pub const TEMPLATE_INSTANCES: usize = 65536;
/// Overloads of one name. Each call tries them all.
pub const OVERLOADS: usize = 1024;
pub const INCLUDE_DEPTH: usize = 200;
/// Instructions after inlining and unrolling.
pub const INSTRUCTIONS: usize = 4_000_000;
/// Scalars in one variable or value.
pub const SCALARS: u64 = 1 << 24;
/// Resources in one struct, or in an array of structs. Each becomes a variable of its own.
pub const RESOURCES_IN_STRUCTS: u64 = 65536;
/// Scalars in all casts and initialisers of arrays and structs together.
pub const CONVERTED_SCALARS: u64 = 1 << 25;
/// Locations of one stage's inputs, or of its outputs. Devices have about 32.
pub const LOCATIONS: usize = 65536;
/// Locations with `-pack-optimized`, which searches them all for each variable.
pub const PACKED_LOCATIONS: usize = 1024;
pub const UNROLLED_ITERATIONS: u32 = 1024;
pub const ERRORS: usize = 50;
/// The nesting of blocks and calls together, after inlining.
pub const INLINED_NESTING: u32 = 16384;
/// The nesting of `if`, loops and `switch` in one function. SPIR-V sets it.
pub const CONTROL_FLOW_NESTING: u32 = 1023;
