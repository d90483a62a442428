//! Changes a plan to one that Amber can run, and that still does the same work.

use super::Lack;
use crate::model::plan::*;

/// Amber has no commands between runs, and clears all targets alike. The values to expect must come
/// from the plan that this gives.
pub(in super::super) fn adapted(plan: &Plan) -> Result<Plan, Lack> {
    let mut plan = plan.clone();
    let is_run = |command: &Command| matches!(command, Command::Run(_));
    let after_last_run = plan
        .commands
        .iter()
        .rposition(is_run)
        .map_or(0, |it| it + 1);
    for command in plan.commands.split_off(after_last_run) {
        read_back_the_original(&mut plan, &command)?;
    }
    let first_run = plan.commands.iter().position(is_run).unwrap_or(0);
    for command in plan.commands.drain(..first_run).collect::<Vec<_>>() {
        make_initial(&mut plan, command)?;
    }
    if !plan.commands.iter().all(is_run) {
        return Err("commands between its passes".into());
    }
    for pass in &plan.passes {
        if let Work::Graphics(graphics) = &pass.work {
            adapt_targets(graphics, &mut plan.images);
        }
    }
    Ok(plan)
}

/// A copy at the end only keeps what is there.
fn read_back_the_original(plan: &mut Plan, command: &Command) -> Result<(), Lack> {
    match *command {
        Command::CopyBuffer { from, .. } => plan.buffers[from].read_back = true,
        Command::CopyImage { from: image, .. } | Command::CopyFromImage { image, .. } => {
            plan.images[image].read_back = true
        }
        _ => return Err("commands after its passes".into()),
    }
    Ok(())
}

fn make_initial(plan: &mut Plan, command: Command) -> Result<(), Lack> {
    match command {
        Command::Update {
            buffer,
            offset,
            data,
        } => plan.buffers[buffer].data[offset as usize..][..data.len()].copy_from_slice(&data),
        Command::Clear { image, value, .. } if plan.images[image].mip_levels == 1 => {
            plan.images[image].initial = ImageContents::Cleared(value)
        }
        _ => return Err("commands before its passes".into()),
    }
    Ok(())
}

fn adapt_targets(graphics: &Graphics, images: &mut [Image]) {
    let colors: Vec<_> = graphics
        .color_targets
        .iter()
        .flatten()
        .map(|it| it.image)
        .collect();
    let levels: Vec<_> = colors.iter().map(|&it| clear_levels(&images[it])).collect();
    if levels.iter().any(|it| it.is_none() || *it != levels[0]) {
        for image in colors {
            if let ImageContents::Cleared(value) = &mut images[image].initial {
                *value = ClearValue::Color([0; 4]);
            }
        }
    }
    // Amber reads a depth back by itself only from a format that has no stencil.
    if let Some(DepthStencil {
        image,
        stencil: None,
        ..
    }) = graphics.depth_stencil
    {
        images[image].format = match images[image].format {
            Format::D16UnormS8Uint => Format::D16Unorm,
            Format::D32FloatS8Uint => Format::D32Float,
            other => other,
        };
    }
}

/// The numbers with which `CLEAR_COLOR` gives a target its first contents.
pub(super) fn clear_levels(image: &Image) -> Option<[u8; 4]> {
    let ImageContents::Cleared(ClearValue::Color(words)) = image.initial else {
        return None;
    };
    let levels = words.map(|word| (f32::from_bits(word) * 255.0).round() as u8);
    (levels.map(|level| (f32::from(level) / 255.0).to_bits()) == words).then_some(levels)
}
