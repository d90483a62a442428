//! What a driver leaves behind when it fails, and how that reaches the supervisor.
//!
//! A dying worker can send no message, but its standard error survives it. So the worker puts
//! marked lines among the driver's own:
//!
//! ```text
//! ␞call vkCreateGraphicsPipelines
//! LLVM ERROR: Cannot select: ...
//! ␞backtrace
//! /usr/lib/libvulkan_lvp.so(+0x2c41f3)[0x7f52a0ec41f3]
//! ```

use serde::{Deserialize, Serialize};
use std::collections::VecDeque;

/// ASCII's record separator starts each.
pub(super) const CALL_MARK: &str = "\x1ecall ";
pub(super) const BACKTRACE_MARK: &str = "\x1ebacktrace\n";

/// How much of a driver's output is kept. A dump of its IR may be long.
const MOST_OUTPUT_BYTES: usize = 16 << 20;
/// How much of it goes in an outcome's message.
const LAST_OUTPUT_BYTES: usize = 4096;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Trace {
    /// All that the driver printed.
    pub output: String,
    /// The Vulkan call that had not returned.
    pub call: Option<String>,
    /// A frame on each line, as the library and the offset in it.
    pub backtrace: String,
}

impl Trace {
    pub(super) fn last_output(&self) -> &str {
        let start = self.output.len().saturating_sub(LAST_OUTPUT_BYTES);
        &self.output[self.output.ceil_char_boundary(start)..]
    }
}

/// Takes a worker's output line by line.
#[derive(Default)]
pub(super) struct Recorder {
    output: VecDeque<u8>,
    call: Option<String>,
    backtrace: Option<String>,
}

impl Recorder {
    pub fn add(&mut self, line: &[u8]) {
        let start = line
            .iter()
            .position(|byte| *byte == CALL_MARK.as_bytes()[0]);
        let (before, marked) = line.split_at(start.unwrap_or(line.len()));
        let marked = String::from_utf8_lossy(marked);
        let unmarked = if let Some(call) = marked.strip_prefix(CALL_MARK) {
            self.call = Some(call.trim().to_owned()).filter(|it| !it.is_empty());
            before
        } else if marked == BACKTRACE_MARK {
            self.backtrace = Some(String::new());
            before
        } else if let Some(backtrace) = &mut self.backtrace {
            // The address after a frame changes from run to run.
            let text = String::from_utf8_lossy(line);
            let frame = text.rsplit_once('[').map_or(&*text, |(frame, _)| frame);
            return *backtrace += &format!("{}\n", frame.trim());
        } else {
            line
        };
        self.output.extend(unmarked);
        let excess = self.output.len().saturating_sub(MOST_OUTPUT_BYTES);
        self.output.drain(..excess);
    }

    pub fn has_output(&self) -> bool {
        !self.output.is_empty()
    }

    pub fn finish(&mut self) -> Trace {
        let Recorder {
            output,
            call,
            backtrace,
        } = std::mem::take(self);
        // The first frame is the handler's, and the second the system's call of it. The driver's end
        // where this program's begin again.
        let mut frames = backtrace.iter().flat_map(|text| text.lines());
        let program = frames.next().and_then(|frame| frame.split('(').next());
        let frames = frames
            .skip(1)
            .take_while(|frame| frame.split('(').next() != program);
        Trace {
            output: String::from_utf8_lossy(&Vec::from(output)).into_owned(),
            call,
            backtrace: frames.map(|frame| format!("{frame}\n")).collect(),
        }
    }
}

impl Trace {
    /// The backtrace, innermost first, without the folders of this machine.
    pub fn frames(&self) -> impl Iterator<Item = &str> {
        self.backtrace
            .lines()
            .filter_map(|line| line.rsplit('/').next())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn marks_are_taken_out_of_what_the_driver_prints() {
        let text = format!(
            "{CALL_MARK}vkQueueSubmit\nhalf a line{CALL_MARK}vkWaitForFences\n, the rest\n\
             {BACKTRACE_MARK}own(+1)\nsystem\nlib.so(+0x1f)[0x7f1f]\nown(+2)\n"
        );
        let mut recorder = Recorder::default();
        text.split_inclusive('\n')
            .for_each(|line| recorder.add(line.as_bytes()));
        let trace = recorder.finish();
        assert_eq!(trace.output, "half a line, the rest\n");
        assert_eq!(trace.call.as_deref(), Some("vkWaitForFences"));
        assert_eq!(trace.backtrace, "lib.so(+0x1f)\n");
    }
}
