//! The pipeline after its run, laid out as LLVM's offloader prints it, since `CHECK` lines depend
//! on the line breaks. Only the parts that a run can change are printed, with the shaders and
//! resources around them.

use super::lower::BufferContents;
use super::pipeline::Pipeline;

/// A list goes on in a new line once it has passed this column.
const WRAP_COLUMN: usize = 70;

#[derive(Default)]
struct Printer {
    text: String,
    line_start: usize,
}

impl Printer {
    fn line(&mut self, start: &str) {
        self.text.push('\n');
        self.line_start = self.text.len();
        self.text.push_str(start);
    }

    fn field(&mut self, indent: &str, key: &str, value: impl std::fmt::Display) {
        self.line(&format!("{indent}{:16} {value}", format!("{key}:")));
    }

    fn list(&mut self, items: impl Iterator<Item = String>) {
        let indent = " ".repeat(self.text.len() - self.line_start + 2);
        self.text.push_str("[ ");
        for (index, item) in items.enumerate() {
            if index > 0 {
                self.text.push_str(", ");
            }
            if self.text.len() - self.line_start > WRAP_COLUMN {
                self.line(&indent);
            }
            self.text.push_str(&item);
        }
        self.text.push_str(" ]");
    }

    fn buffer(
        &mut self,
        BufferContents {
            buffer,
            data,
            counters,
        }: &BufferContents,
    ) {
        self.field("  - ", "Name", &buffer.name);
        self.field("    ", "Format", format!("{:?}", buffer.format));
        for (key, value, default) in [
            ("Channels", buffer.channels, 1),
            ("Stride", buffer.stride, 0),
            ("ArraySize", buffer.array_size, 1),
        ] {
            if value != default {
                self.field("    ", key, value);
            }
        }
        match counters[..] {
            [] => {}
            [counter] => self.field("    ", "Counter", counter),
            _ => {
                self.field("    ", "Counters", "");
                self.list(counters.iter().map(u32::to_string));
            }
        }
        if data.len() > 1 {
            self.line("    Data:");
        }
        for bytes in data {
            if data.len() > 1 {
                self.line("      - ")
            } else {
                self.field("    ", "Data", "")
            }
            self.list(
                buffer
                    .format
                    .elements(bytes)
                    .map(|bits| buffer.format.print(bits)),
            );
        }
        self.line("    OutputProps:");
        let sides = buffer
            .output_props
            .map_or([0; 3], |size| [size.height, size.width, size.depth]);
        for (key, side) in ["Height", "Width", "Depth"].into_iter().zip(sides) {
            self.field("      ", key, side);
        }
        let Some(size) = buffer.output_props else {
            return;
        };
        for (key, count) in [
            ("MipLevels", size.mip_levels),
            ("ArraySlices", size.array_slices),
        ] {
            if count != 1 {
                self.field("      ", key, count);
            }
        }
    }
}

pub(super) fn print(pipeline: &Pipeline, buffers: &[BufferContents]) -> String {
    let mut printer = Printer {
        text: "---".into(),
        line_start: 0,
    };
    printer.line("Shaders:");
    for shader in &pipeline.shaders {
        printer.field("  - ", "Stage", format!("{:?}", shader.stage));
        printer.field("    ", "Entry", &shader.entry);
    }
    printer.line("Buffers:");
    for contents in buffers {
        printer.buffer(contents);
    }
    printer.line("DescriptorSets:");
    for set in &pipeline.descriptor_sets {
        printer.line("  - Resources:");
        for resource in &set.resources {
            printer.field("      - ", "Name", &resource.name);
            printer.field("        ", "Kind", &resource.kind);
        }
    }
    printer.line("...\n");
    printer.text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_long_list_wraps_under_its_first_element() {
        let mut printer = Printer::default();
        printer.field("    ", "Data", "");
        printer.list((0..6).map(|_| "0x3F800000".to_owned()));
        let lines: Vec<_> = printer
            .text
            .lines()
            .skip(1)
            .map(|line| (line.find('0'), line.matches("0x").count()))
            .collect();
        assert_eq!(lines, [(Some(23), 4), (Some(23), 2)]);
    }
}
