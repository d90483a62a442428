//! An entry point's module-scope inputs and outputs, as the members of structs.

use super::Writer;
use super::declarations::numeric_name;
use super::names::Names;
use crate::builtins::{Array, Builtin, Direction, Stage};
use crate::diagnostic::Result;
use crate::intrinsics::{Intrinsic, Lowering};
use crate::ir::{self, Entry, Global, Type, TypeId};
use rspirv::spirv::{BuiltIn, Decoration, ExecutionMode, StorageClass};
use rustc_hash::FxHashMap;

/// The structs that an entry point can have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Holder {
    Input,
    Output,
    /// An array of these comes in.
    Vertices,
    /// An array of these goes out.
    Points,
    Primitives,
}

#[derive(Clone, Default)]
pub struct InterfaceStruct {
    pub type_name: String,
    pub variable: String,
    pub members: String,
    /// The length of the array, where the parameter is one.
    pub length: u32,
}

#[derive(Clone)]
pub enum Home {
    Member(Holder, String),
    /// An array of scalars, kept in vectors of up to four, with their widths.
    Lanes(Holder, Vec<(String, u32)>),
    /// An array of which HLSL has only the first so many elements.
    Shortened(Holder, String, u32),
    /// A `nointerpolation` input that is read at each vertex.
    AtVertices(String),
    /// A parameter of its own, or a call.
    Expression(String),
}

/// A member of the input struct that arrives as a parameter of its own, and is copied in. glslang
/// crashes on an input struct beside a hull or geometry shader's array, and a patch constant
/// function may not take the control point's id.
pub struct LooseInput {
    pub declaration: String,
    pub parameter: String,
    pub member: String,
    pub is_per_point: bool,
}

#[derive(Default)]
pub struct Interface {
    /// By [`Holder`].
    pub structs: [InterfaceStruct; 5],
    pub homes: FxHashMap<ir::GlobalId, Home>,
    /// Parameters that are not those structs.
    pub parameters: Vec<String>,
    pub loose_inputs: Vec<LooseInput>,
    pub workgroup_size: Option<Vec<u32>>,
    /// The variable that `ReportHit` is given.
    pub hit_attribute: Option<ir::GlobalId>,
    pub stream: String,
    /// While a hull shader's main function is written: the variable that stands for its own control
    /// point.
    pub own_point: Option<String>,
}

impl Interface {
    /// The loose inputs of a function that returns this struct. Only a patch constant function has
    /// any and returns the output.
    pub fn loose_inputs(&self, returns: Option<Holder>) -> impl Iterator<Item = &LooseInput> {
        self.loose_inputs
            .iter()
            .filter(move |input| !input.is_per_point || returns != Some(Holder::Output))
    }
}

pub fn has_mode(entry: &Entry, mode: ExecutionMode) -> bool {
    ir::find(&entry.modes, mode as u32).is_some()
}

impl Writer<'_> {
    pub(super) fn declare_interface(
        &mut self,
        entry: &Entry,
        name: &str,
        used: &[ir::GlobalId],
    ) -> Result<()> {
        self.interface = Interface::default();
        self.interface.workgroup_size =
            ir::find(&entry.modes, ExecutionMode::LocalSize as u32).map(<[u32]>::to_vec);
        let roles = [
            ("Input", "input"),
            ("Output", "output"),
            ("Vertex", "corners"),
            ("Point", "points"),
            ("Primitive", "facets"),
        ];
        self.interface.structs = roles.map(|(role, variable)| InterfaceStruct {
            type_name: self.names.claim(&format!("{name}_{role}")),
            variable: self.names.claim(variable),
            ..InterfaceStruct::default()
        });
        let mut member_names = Names::of_members();
        for index in used {
            let (global, (space, ty)) = (
                &self.module.globals[*index],
                self.module.global_type(*index),
            );
            let qualifier = match (space, entry.stage) {
                (StorageClass::Input | StorageClass::Output, _) => {
                    let direction = if space == StorageClass::Input {
                        Direction::In
                    } else {
                        Direction::Out
                    };
                    let home =
                        self.stage_variable(entry, global, direction, ty, &mut member_names)?;
                    self.interface.homes.insert(*index, home);
                    continue;
                }
                (
                    StorageClass::IncomingRayPayloadKHR | StorageClass::IncomingCallableDataKHR,
                    _,
                ) => "inout",
                (StorageClass::HitAttributeKHR, Stage::Intersection) => {
                    self.interface.hit_attribute = Some(*index);
                    continue;
                }
                (StorageClass::HitAttributeKHR, _) => "in",
                (StorageClass::TaskPayloadWorkgroupEXT, Stage::Mesh) => "in payload",
                _ => continue,
            };
            let home = self.own_parameter(qualifier, &global.name, ty)?;
            self.interface.homes.insert(*index, home);
        }
        Ok(())
    }

    fn own_parameter(&mut self, qualifier: &str, wanted: &str, ty: TypeId) -> Result<Home> {
        let name = self.names.claim(wanted);
        let declaration = self.declaration(ty, &name)?;
        self.interface
            .parameters
            .push(format!("{qualifier} {declaration}"));
        Ok(Home::Expression(name))
    }

    fn stage_variable(
        &mut self,
        entry: &Entry,
        global: &Global,
        direction: Direction,
        mut ty: TypeId,
        names: &mut Names,
    ) -> Result<Home> {
        use Decoration::*;
        let written = [
            BuiltIn,
            Location,
            Index,
            Flat,
            NoPerspective,
            Centroid,
            Sample,
            Patch,
            PerPrimitiveEXT,
            PerVertexKHR,
            Volatile,
            Invariant,
        ];
        self.require_only(&global.decorations, &written, &global.name)?;
        let builtin = match global.literal(BuiltIn) {
            Some(number) => Some(
                Builtin::by_number(number)
                    .ok_or_else(|| self.not_portable(&format!("builtin {number}")))?,
            ),
            None => None,
        };
        if let Some(call) = builtin
            .filter(|builtin| builtin.semantic(entry.stage).is_none())
            .and_then(call_for)
        {
            return Ok(Home::Expression(format!("{call}()")));
        }
        if builtin.is_some_and(holds_mesh_indices) {
            return self.own_parameter("out indices", "corner_indices", ty);
        }
        let is_arrayed = match (builtin, entry.stage, direction) {
            (Some(builtin), ..) => builtin.is_arrayed(entry.stage, direction),
            (_, Stage::Hull, _)
            | (_, Stage::Domain | Stage::Geometry, Direction::In)
            | (_, Stage::Mesh, Direction::Out) => !global.has(Patch),
            _ => false,
        };
        let holder = match (is_arrayed, direction) {
            (false, Direction::In) => Holder::Input,
            (false, Direction::Out) => Holder::Output,
            (true, Direction::In) => Holder::Vertices,
            (true, Direction::Out) if global.has(PerPrimitiveEXT) => Holder::Primitives,
            (true, Direction::Out) => Holder::Points,
        };
        if let (
            Type::Array {
                element, length, ..
            },
            true,
        ) = (self.module.ty(ty), is_arrayed || global.has(PerVertexKHR))
        {
            let known = &mut self.interface.structs[holder as usize].length;
            (ty, *known) = (*element, (*known).max(*length));
        }
        let name = names.claim(global.name.rsplit('.').next().unwrap_or_default());
        let is_exact =
            builtin.is_some_and(|builtin| builtin.is(self::BuiltIn::BaryCoordNoPerspKHR));
        let modifiers = [
            (
                "nointerpolation ",
                builtin.is_none() && (global.has(Flat) || global.has(PerVertexKHR)),
            ),
            ("noperspective ", global.has(NoPerspective) || is_exact),
            ("centroid ", global.has(Centroid)),
            ("sample ", global.has(Sample)),
            ("precise ", global.has(Invariant)),
        ];
        let modifiers: String = modifiers
            .iter()
            .filter(|modifier| modifier.1)
            .map(|modifier| modifier.0)
            .collect();
        let (lines, home) = match builtin {
            Some(builtin) => {
                self.builtin_member(entry, builtin, ty, &modifiers, (holder, name), names)?
            }
            None => {
                let location = global.literal(Location).ok_or_else(|| {
                    self.not_portable(&format!("`{}`, which has no location,", global.name))
                })?;
                let blend = global
                    .literal(Index)
                    .map_or(String::new(), |index| format!("[[vk::index({index})]] "));
                let semantic = match (entry.stage, direction) {
                    (Stage::Pixel, Direction::Out) => {
                        format!("SV_Target{}", location + global.literal(Index).unwrap_or(0))
                    }
                    _ => format!("TEXCOORD{location}"),
                };
                let line = format!(
                    "    [[vk::location({location})]] {blend}{modifiers}{} : {semantic};\n",
                    self.declaration(ty, &name)?
                );
                (
                    line,
                    if global.has(PerVertexKHR) {
                        Home::AtVertices(name)
                    } else {
                        Home::Member(holder, name)
                    },
                )
            }
        };
        self.interface.structs[holder as usize].members += &lines;
        Ok(home)
    }

    fn builtin_member(
        &mut self,
        entry: &Entry,
        builtin: &Builtin,
        ty: TypeId,
        modifiers: &str,
        (holder, name): (Holder, String),
        names: &mut Names,
    ) -> Result<(String, Home)> {
        let (attribute, semantic) = match (builtin.enumerant(), builtin.semantic(entry.stage)) {
            (Some(BuiltIn::FragDepth), _) if has_mode(entry, ExecutionMode::DepthGreater) => {
                (String::new(), "SV_DepthGreaterEqual")
            }
            (Some(BuiltIn::FragDepth), _) if has_mode(entry, ExecutionMode::DepthLess) => {
                (String::new(), "SV_DepthLessEqual")
            }
            (Some(BuiltIn::BaryCoordNoPerspKHR), _) => (String::new(), "SV_Barycentrics1"),
            (_, Some(semantic)) => (String::new(), semantic),
            (Some(BuiltIn::PointSize | BuiltIn::DrawIndex | BuiltIn::DeviceIndex), _)
                if !entry.stage.is_ray_tracing() =>
            {
                (
                    format!("[[vk::builtin(\"{}\")]] ", builtin.name),
                    if builtin.is(BuiltIn::PointSize) {
                        "PSIZE"
                    } else {
                        builtin.name
                    },
                )
            }
            _ => return Err(self.not_portable(&format!("the builtin {}", builtin.name))),
        };
        let (scalar, length) = match *self.module.ty(ty) {
            Type::Array {
                element, length, ..
            } => (
                self.module
                    .as_vector(element)
                    .map_or(crate::scalar::Scalar::F32, |found| found.0),
                length,
            ),
            _ if builtin.is(BuiltIn::FullyCoveredEXT) => {
                return Ok((
                    format!("    uint {name} : {semantic};\n"),
                    Home::Member(holder, name),
                ));
            }
            _ => {
                if holder == Holder::Input && matches!(entry.stage, Stage::Hull | Stage::Geometry) {
                    let parameter = self.names.claim(&name);
                    let declaration = format!(
                        "{attribute}{} : {semantic}",
                        self.declaration(ty, &parameter)?
                    );
                    let is_per_point =
                        entry.stage == Stage::Hull && builtin.is(BuiltIn::InvocationId);
                    self.interface.loose_inputs.push(LooseInput {
                        declaration,
                        parameter,
                        member: name.clone(),
                        is_per_point,
                    });
                }
                return Ok((
                    format!(
                        "    {attribute}{modifiers}{} : {semantic};\n",
                        self.declaration(ty, &name)?
                    ),
                    Home::Member(holder, name),
                ));
            }
        };
        if builtin.shape.array != Array::AnyLength {
            // Each domain has only the tessellation factors that it uses.
            let unused = if has_mode(entry, ExecutionMode::Isolines) {
                2
            } else {
                has_mode(entry, ExecutionMode::Triangles).into()
            };
            let length = length.saturating_sub(unused);
            let line = if length == 0 {
                String::new()
            } else {
                format!("    float {name}[{length}] : {semantic};\n")
            };
            return Ok((line, Home::Shortened(holder, name, length)));
        }
        let lanes: Vec<_> = (0..length.div_ceil(4))
            .map(|index| {
                (
                    if index == 0 {
                        name.clone()
                    } else {
                        names.claim(&name)
                    },
                    (length - 4 * index).min(4),
                )
            })
            .collect();
        let lines = lanes.iter().enumerate().map(|(index, (name, width))| {
            let index = if builtin.is(BuiltIn::SampleMask) {
                String::new()
            } else {
                index.to_string()
            };
            format!(
                "    {} {name} : {semantic}{index};\n",
                numeric_name(scalar, *width as u8)
            )
        });
        Ok((lines.collect(), Home::Lanes(holder, lanes)))
    }
}

fn holds_mesh_indices(builtin: &Builtin) -> bool {
    matches!(
        builtin.enumerant(),
        Some(
            BuiltIn::PrimitivePointIndicesEXT
                | BuiltIn::PrimitiveLineIndicesEXT
                | BuiltIn::PrimitiveTriangleIndicesEXT
        )
    )
}

/// The intrinsic that reads a builtin.
fn call_for(builtin: &Builtin) -> Option<&'static str> {
    let reads_it = |intrinsic: &Intrinsic| match intrinsic.row().lowering {
        Lowering::Builtin(read) => builtin.is(read),
        _ => *intrinsic == Intrinsic::IsHelperLane && builtin.is(BuiltIn::HelperInvocation),
    };
    Intrinsic::all()
        .find(reads_it)
        .map(|intrinsic| intrinsic.row().name)
}
