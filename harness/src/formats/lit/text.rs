//! A test file's text: its `split-file` sections and its lit directives.

use crate::support::yaml::Error;
use regex::Regex;
use std::path::{Component, Path, PathBuf};
use std::sync::LazyLock;

static SEPARATOR: LazyLock<Regex> =
    LazyLock::new(|| Regex::new(r"^(?:.|//)--- (.*)$").expect("it is valid"));
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?:(RUN|REQUIRES|UNSUPPORTED|XFAIL|REDEFINE|DEFINE):(.*)|END\.\s*$)")
        .expect("it is valid")
});

/// The most sections, and the most directives, in a file. Each `RUN` line may copy every section.
const MAX_PARTS: usize = 256;

pub(super) struct TestFile {
    pub path: PathBuf,
    /// The whole file, with plain line ends.
    pub text: String,
    pub sections: Vec<Section>,
    pub directives: Vec<Directive>,
}

#[derive(Clone)]
pub(super) struct Section {
    pub name: String,
    pub first_line: usize,
    pub text: String,
}

/// A line such as `RUN: …`, with its continuation lines joined.
pub(super) struct Directive {
    pub keyword: String,
    pub line: usize,
    pub text: String,
}

impl TestFile {
    pub fn new(path: &Path, text: &str) -> Result<TestFile, Error> {
        let mut file = TestFile {
            path: path.to_owned(),
            text: text.to_owned(),
            sections: Vec::new(),
            directives: Vec::new(),
        };
        file.sections = file.split()?;
        file.directives = file.find_directives()?;
        Ok(file)
    }

    pub fn error(&self, line: usize, message: impl ToString) -> Error {
        Error::new(&self.path, Some(line), message)
    }

    fn split(&self) -> Result<Vec<Section>, Error> {
        let mut sections: Vec<Section> = Vec::new();
        for (line, number) in self.text.lines().zip(1..) {
            if let Some(separator) = SEPARATOR.captures(line) {
                let name = separator[1].trim();
                if name.is_empty()
                    || !Path::new(name)
                        .components()
                        .all(|part| matches!(part, Component::Normal(_)))
                {
                    return Err(self.error(
                        number,
                        format!("`{name}` is not a plain relative name for a section"),
                    ));
                }
                if sections.iter().any(|section| section.name == name) {
                    return Err(
                        self.error(number, format!("there is already a section named `{name}`"))
                    );
                }
                if sections.len() == MAX_PARTS {
                    return Err(self.error(
                        number,
                        format!("there are more sections than the limit of {MAX_PARTS}"),
                    ));
                }
                sections.push(Section {
                    name: name.to_owned(),
                    first_line: number + 1,
                    text: String::new(),
                });
            } else if let Some(section) = sections.last_mut() {
                section.text.extend([line, "\n"]);
            }
        }
        Ok(sections)
    }

    fn find_directives(&self) -> Result<Vec<Directive>, Error> {
        let mut directives: Vec<Directive> = Vec::new();
        for (line, number) in self.text.lines().zip(1..) {
            let Some(found) = DIRECTIVE.captures(line) else {
                continue;
            };
            let Some(keyword) = found.get(1).map(|keyword| keyword.as_str()) else {
                break;
            };
            if keyword.ends_with("DEFINE") {
                return Err(self.error(number, format!("{keyword} lines are not supported")));
            }
            let text = found[2].trim();
            match directives
                .iter_mut()
                .rfind(|earlier| earlier.keyword == keyword)
            {
                Some(earlier) if earlier.text.ends_with('\\') => {
                    earlier.text.pop();
                    earlier.text.extend([" ", text]);
                }
                _ => directives.push(Directive {
                    keyword: keyword.to_owned(),
                    line: number,
                    text: text.to_owned(),
                }),
            }
            if directives.len() > MAX_PARTS {
                return Err(self.error(
                    number,
                    format!("there are more directives than the limit of {MAX_PARTS}"),
                ));
            }
        }
        match directives
            .iter()
            .find(|directive| directive.text.ends_with('\\'))
        {
            Some(unfinished) => Err(self.error(
                unfinished.line,
                "the line ends in `\\`, and nothing continues it",
            )),
            None => Ok(directives),
        }
    }
}
