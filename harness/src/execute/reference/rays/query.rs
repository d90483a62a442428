//! Ray queries. A query's variable holds the index of its traversal in the subgroup.

use super::traversal::{FRONT_FACE, Hit, Traversal};
use crate::execute::reference::float::{Floats, Real};
use crate::execute::reference::machine::Machine;
use crate::execute::reference::program::Step;
use crate::execute::reference::stop::{Result, poison_decides};
use crate::execute::reference::subgroup::Subgroup;
use crate::execute::reference::value::{Reason, Value, lanes};
use rspirv::spirv::{BuiltIn, Op};

pub(in super::super) fn is_query(op: Op) -> bool {
    use Op::*;
    let is_within = |first: Op, last: Op| (first as u32..=last as u32).contains(&(op as u32));
    is_within(RayQueryInitializeKHR, RayQueryGetIntersectionTypeKHR)
        || is_within(
            RayQueryGetRayTMinKHR,
            RayQueryGetIntersectionWorldToObjectKHR,
        )
        || op == RayQueryGetIntersectionTriangleVertexPositionsKHR
}

pub(in super::super) fn query(
    machine: &mut Machine,
    subgroup: &mut Subgroup,
    step: &Step,
) -> Result<()> {
    lanes(subgroup.active).try_for_each(|lane| {
        query_in_lane(machine, subgroup, step, lane).map_err(|stop| stop.in_lane(lane))
    })
}

fn query_in_lane(
    machine: &mut Machine,
    subgroup: &mut Subgroup,
    step: &Step,
    lane: usize,
) -> Result<()> {
    let slot = subgroup.get(step.arguments[0], lane).bits as usize;
    let index = subgroup.registers.get(slot, lane);
    if step.op == Op::RayQueryInitializeKHR {
        let traversal = Traversal::start(
            machine,
            subgroup,
            std::array::from_fn(|at| step.arguments[at + 1]),
            lane,
        )?;
        subgroup
            .registers
            .set(slot, lane, Value::exact(subgroup.queries.len() as u64));
        subgroup.queries.push(traversal);
        return Ok(());
    }
    if index.is_poison() {
        return poison_decides("a ray query", index.doubt);
    }
    let second = step
        .arguments
        .get(1)
        .map(|&operand| subgroup.get(operand, lane))
        .unwrap_or_default();
    let own = &mut subgroup.queries[index.bits as usize];
    match (step.op, own.candidate.clone()) {
        (Op::RayQueryTerminateKHR, _) => own.end(),
        (Op::RayQueryConfirmIntersectionKHR, Some(hit)) => _ = own.commit(hit),
        (Op::RayQueryGenerateIntersectionKHR, Some(hit)) => {
            _ = own.commit(Hit {
                t: Real::of(second, 32),
                ..hit
            })
        }
        (Op::RayQueryProceedKHR, _) => {
            own.candidate = own.next_candidate();
            while let Some(hit) = own
                .candidate
                .take_if(|hit| hit.is_opaque && hit.triangle.is_some())
            {
                own.commit(hit);
                own.candidate = own.next_candidate();
            }
            let goes_on = Value::exact(own.candidate.is_some()).doubted(own.doubt);
            subgroup.registers.set(step.result.slot, lane, goes_on);
        }
        _ => {
            let floats = Floats::fixed_function(32, &machine.chooser);
            let missing = Value::poison(Reason::NoValue, step.site);
            let values = (0..step.result.len)
                .map(|part| read(own, &floats, step.op, second.is_true(), part).unwrap_or(missing));
            subgroup.registers.set_all(step.result, lane, values);
        }
    }
    Ok(())
}

fn read(
    own: &Traversal,
    floats: &Floats,
    op: Op,
    is_committed: bool,
    part: usize,
) -> Option<Value> {
    use Op::*;
    let hit = if is_committed {
        own.committed.as_ref()
    } else {
        own.candidate.as_ref()
    };
    let number = |number: u32| Some(Value::exact(number).doubted(own.doubt));
    let builtin = match op {
        RayQueryGetIntersectionTypeKHR => {
            return number(hit.map_or(0, |hit| {
                u32::from(is_committed) + u32::from(hit.triangle.is_none())
            }));
        }
        RayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetKHR => {
            return number(hit?.instance.hit_group_offset);
        }
        RayQueryGetIntersectionBarycentricsKHR => {
            return hit?.attributes.get(part).map(|it| it.doubted(own.doubt));
        }
        RayQueryGetIntersectionFrontFaceKHR => return number((hit?.kind == FRONT_FACE).into()),
        RayQueryGetIntersectionCandidateAABBOpaqueKHR => return number(hit?.is_opaque.into()),
        RayQueryGetRayTMinKHR => BuiltIn::RayTminKHR,
        RayQueryGetRayFlagsKHR => BuiltIn::IncomingRayFlagsKHR,
        RayQueryGetIntersectionTKHR => BuiltIn::RayTmaxKHR,
        RayQueryGetIntersectionInstanceCustomIndexKHR => BuiltIn::InstanceCustomIndexKHR,
        RayQueryGetIntersectionInstanceIdKHR => BuiltIn::InstanceId,
        RayQueryGetIntersectionGeometryIndexKHR => BuiltIn::RayGeometryIndexKHR,
        RayQueryGetIntersectionPrimitiveIndexKHR => BuiltIn::PrimitiveId,
        RayQueryGetIntersectionObjectRayDirectionKHR => BuiltIn::ObjectRayDirectionKHR,
        RayQueryGetIntersectionObjectRayOriginKHR => BuiltIn::ObjectRayOriginKHR,
        RayQueryGetWorldRayDirectionKHR => BuiltIn::WorldRayDirectionKHR,
        RayQueryGetWorldRayOriginKHR => BuiltIn::WorldRayOriginKHR,
        RayQueryGetIntersectionObjectToWorldKHR => BuiltIn::ObjectToWorldKHR,
        RayQueryGetIntersectionWorldToObjectKHR => BuiltIn::WorldToObjectKHR,
        RayQueryGetIntersectionTriangleVertexPositionsKHR => BuiltIn::HitTriangleVertexPositionsKHR,
        _ => return None,
    };
    own.builtin(floats, builtin, part, hit)
}
