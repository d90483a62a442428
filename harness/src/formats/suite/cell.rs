//! What `proves` names: a builtin as `InstanceIndex/vertex/in`, or a mode as `Centroid/pixel`.

use crate::model::case::Cell;
use crate::model::modes::ModeCell;
use hlslc::builtins::{Builtin, Direction, Stage};

#[derive(Clone, Debug, Default)]
pub(crate) struct Claims {
    pub builtins: Vec<Cell>,
    pub modes: Vec<ModeCell>,
}

impl Claims {
    /// Returns the stage that the claim is about.
    pub(super) fn add(&mut self, text: &str) -> Result<Stage, String> {
        if let [builtin, stage, direction] = text.split('/').collect::<Vec<_>>()[..] {
            let cell = builtin_cell(builtin, stage, direction)?;
            self.builtins.push(cell);
            return Ok(cell.stage);
        }
        let Some(cell) = ModeCell::all().find(|cell| cell.to_string() == text) else {
            return Err(format!(
                "`{text}` is not of the form Builtin/stage/in or Builtin/stage/out, nor a \
                 Mode/stage that `coverage` shows"
            ));
        };
        self.modes.push(cell);
        Ok(cell.stage)
    }
}

fn builtin_cell(builtin: &str, stage: &str, direction: &str) -> Result<Cell, String> {
    let text = [builtin, stage, direction].join("/");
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
