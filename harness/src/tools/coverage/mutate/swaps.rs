//! Which other builtins an input could be mistaken for, and when reading one shows anything.

use super::Mutant;
use super::program::Program;
use super::site::Site;
use crate::model::case::Cell;
use crate::model::device::DeviceInfo;
use crate::model::plan::{Plan, Topology, Work};
use hlslc::builtins::{Builtin, Component, Direction, Shape, Stage, TABLE};
use rspirv::spirv::{BuiltIn, ExecutionMode};

const ONE_DEVICE: &str = "DeviceIndex is always zero on a single device";

/// The other inputs of the cell's stage that have its type, whatever their signedness.
pub(super) fn neighbours(cell: Cell) -> impl Iterator<Item = &'static Builtin> {
    let own = Builtin::by_number(cell.builtin).map(|own| unsigned_type(own, cell.stage));
    TABLE.iter().filter(move |other| {
        let is_legal = !other.vendor && other.allows(cell.stage, Direction::In);
        is_legal && other.number != cell.builtin && Some(unsigned_type(other, cell.stage)) == own
    })
}

/// An input's shape without its signedness, and whether the stage has an array of that shape.
fn unsigned_type(builtin: &Builtin, stage: Stage) -> (Shape, bool) {
    let mut shape = builtin.shape;
    if shape.component == Component::Int {
        shape.component = Component::Uint;
    }
    (shape, builtin.is_arrayed(stage, Direction::In))
}

/// Why no case on `device` can tell the mutant from the builtin.
pub(super) fn always_equal(cell: Cell, mutant: &Mutant, device: &DeviceInfo) -> Option<String> {
    match *mutant {
        Mutant::Zero if cell.builtin == BuiltIn::DeviceIndex as u32 => Some(ONE_DEVICE.into()),
        Mutant::Swap(other) if other == BuiltIn::ViewIndex as u32 => {
            let feature = match cell.stage {
                Stage::Hull | Stage::Domain => "multiviewTessellationShader",
                Stage::Geometry => "multiviewGeometryShader",
                Stage::Mesh => "multiviewMeshShader",
                _ => "multiview",
            };
            (!device.has(feature)).then(|| format!("the device lacks {feature}"))
        }
        _ => None,
    }
}

/// The error says why the input `other` has no defined value in `program`'s pass.
pub(super) fn check_defined(
    plan: &Plan,
    programs: &[Program],
    program: &Program,
    site: &Site,
    other: u32,
) -> Result<(), String> {
    let Work::Graphics(graphics) = &plan.passes[program.pass].work else {
        return Ok(());
    };
    let pass = || programs.iter().filter(|other| other.pass == program.pass);
    let earlier = programs.iter().filter(|other| other.runs_before(program));
    let previous = earlier.max_by_key(|other| other.stage);
    // How many scalars of `other` the previous stage writes.
    let written = previous.and_then(|previous| {
        Site::find(previous, other, Direction::Out)
            .filter(|site| site.is_used(previous))
            .map(|site| site.components(previous).len())
    });
    let (is_defined, condition) = match (BuiltIn::from_u32(other), program.stage) {
        (Some(BuiltIn::ClipDistance | BuiltIn::CullDistance), _) => {
            let declared = Site::find(program, other, Direction::In)
                .map(|site| site.components(program).len());
            let needed = site.components(program).len();
            let is_long_enough =
                written.is_some_and(|written| written.min(declared.unwrap_or(written)) >= needed);
            (
                is_long_enough,
                "the previous stage writes as many elements of it",
            )
        }
        (Some(BuiltIn::PointCoord), _) => {
            let draws_points = match previous.map(|previous| previous.stage) {
                Some(Stage::Vertex) => graphics.topology == Topology::Points,
                Some(Stage::Domain) => pass().any(|it| it.mode(ExecutionMode::PointMode).is_some()),
                _ => previous
                    .is_some_and(|previous| previous.mode(ExecutionMode::OutputPoints).is_some()),
            };
            (draws_points, "points are drawn")
        }
        (Some(BuiltIn::PrimitiveId), Stage::Pixel) => {
            let must_write = previous
                .is_some_and(|previous| matches!(previous.stage, Stage::Geometry | Stage::Mesh));
            (
                !must_write || written.is_some(),
                "a geometry or mesh shader, if there is one, writes it",
            )
        }
        (Some(BuiltIn::Layer), _) => (graphics.view_mask == 0, "there is no multiview"),
        (Some(BuiltIn::DrawIndex), Stage::Mesh) => (
            pass().all(|it| it.stage != Stage::Amplification),
            "there is no amplification shader",
        ),
        _ => (true, ""),
    };
    if is_defined {
        Ok(())
    } else {
        Err(format!("it is defined only where {condition}"))
    }
}
