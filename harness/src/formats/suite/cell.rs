//! One builtin in one stage and direction, as `proves` names it: `InstanceIndex/vertex/in`.

use crate::model::case::Cell;
use hlslc::builtins::{Builtin, Direction, Stage};

pub(super) fn parse(text: &str) -> Result<Cell, String> {
    let [builtin, stage, direction] = text.split('/').collect::<Vec<_>>()[..] else {
        return Err(format!(
            "`{text}` is not of the form Builtin/stage/in or Builtin/stage/out"
        ));
    };
    let builtin =
        Builtin::by_name(builtin).ok_or_else(|| format!("`{builtin}` is not a builtin"))?;
    let stage = Stage::from_name(stage).ok_or_else(|| format!("`{stage}` is not a stage"))?;
    let direction = match direction {
        "in" => Direction::In,
        "out" => Direction::Out,
        _ => return Err(format!("`{direction}` is neither `in` nor `out`")),
    };
    if !builtin.allows(stage, direction) {
        return Err(format!("Vulkan does not allow `{text}`"));
    }
    Ok(Cell {
        builtin: builtin.number,
        stage,
        direction,
    })
}
