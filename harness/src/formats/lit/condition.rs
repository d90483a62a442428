//! lit's features, and the boolean expressions over them in `REQUIRES`, `UNSUPPORTED`, `XFAIL` and
//! `%if`.

use super::Options;
use super::text::TestFile;
use crate::model::device::DeviceInfo;
use crate::support::yaml::Error;
use regex::Regex;
use std::sync::LazyLock;

const MAX_NESTING: usize = 256;

/// Features named after a Vulkan feature.
const FROM_FEATURES: [(&str, &str); 7] = [
    ("Half", "shaderFloat16"),
    ("Int16", "shaderInt16"),
    ("Double", "shaderFloat64"),
    ("Int64", "shaderInt64"),
    ("Int64GroupSharedAtomics", "shaderSharedInt64Atomics"),
    ("VulkanInt64BufferAtomics", "shaderBufferInt64Atomics"),
    ("Int64TypedResourceAtomics", "shaderImageInt64Atomics"),
];
const FROM_EXTENSIONS: [(&str, &str); 3] = [
    ("MeshShader", "VK_EXT_mesh_shader"),
    ("acceleration-structure", "VK_KHR_acceleration_structure"),
    ("raytracing-pipeline", "VK_KHR_ray_tracing_pipeline"),
];
const FROM_VENDORS: [(&str, &str); 4] = [
    ("NV", "nvidia"),
    ("AMD", "amd"),
    ("Intel", "intel"),
    ("QC", "qualcomm"),
];

const SHADER_MODELS: [&str; 10] = [
    "SM_6_0", "SM_6_1", "SM_6_2", "SM_6_3", "SM_6_4", "SM_6_5", "SM_6_6", "SM_6_7", "SM_6_8",
    "SM_6_9",
];

/// The names that are true. They are borrowed, since each case makes this list several times.
pub(super) struct Features<'a>(Vec<&'a str>);

impl<'a> Features<'a> {
    pub fn of(device: &'a DeviceInfo, options: &'a Options) -> Features<'a> {
        let system = if cfg!(target_os = "macos") {
            "Darwin"
        } else {
            "Linux"
        };
        let mut names = vec!["Vulkan", system];
        for (name, feature) in FROM_FEATURES {
            if device.features.contains(feature) {
                names.push(name);
            }
        }
        for (name, extension) in FROM_EXTENSIONS {
            if device.extensions.contains(extension) {
                names.push(name);
            }
        }
        for (name, vendor) in FROM_VENDORS {
            if device.vendor() == vendor {
                names.push(name);
            }
        }
        if device.driver == "llvmpipe" {
            names.push("Lavapipe");
        }
        if cfg!(target_arch = "aarch64") {
            names.push("host-arm64");
        }
        if options.images.is_some() {
            names.push("goldenimage");
        }
        names.extend(SHADER_MODELS);
        names.extend(device.extensions.iter().map(String::as_str));
        for feature in &options.features {
            match feature.strip_prefix("no-") {
                Some(denied) => names.retain(|name| *name != denied),
                None => names.push(feature),
            }
        }
        Features(names)
    }

    /// The features that do not depend on the device.
    pub fn of_any_device(options: &'a Options) -> Features<'a> {
        static BLANK: LazyLock<DeviceInfo> = LazyLock::new(DeviceInfo::default);
        Features::of(&BLANK, options)
    }

    pub fn satisfy(&self, expression: &str) -> Result<bool, String> {
        Ok(Expression::parse(expression)?.holds(self))
    }
}

enum Expression {
    True,
    Name(String),
    Pattern(Regex),
    Not(Box<Expression>),
    All(Vec<Expression>),
    Any(Vec<Expression>),
}

type Tokens<'a> = std::iter::Peekable<std::vec::IntoIter<&'a str>>;

impl Expression {
    fn parse(text: &str) -> Result<Expression, String> {
        static TOKEN: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"&&|\|\||(?:[-+=._a-zA-Z0-9]|\{\{.+?\}\})+|\S").expect("it is valid")
        });
        let mut tokens = TOKEN
            .find_iter(text)
            .map(|token| token.as_str())
            .collect::<Vec<_>>()
            .into_iter()
            .peekable();
        match Expression::any(&mut tokens, 0) {
            Some(whole) if tokens.next().is_none() => Ok(whole),
            _ => Err(format!("`{text}` is not a boolean expression of features")),
        }
    }

    /// Parses alternatives joined by `||`, each of which is operands joined by `&&`.
    fn any(tokens: &mut Tokens, depth: usize) -> Option<Expression> {
        let mut alternatives = Vec::new();
        while alternatives.is_empty() || tokens.next_if_eq(&"||").is_some() {
            let mut parts = Vec::new();
            while parts.is_empty() || tokens.next_if_eq(&"&&").is_some() {
                parts.push(Expression::operand(tokens, depth + 1)?);
            }
            alternatives.push(Expression::All(parts));
        }
        Some(Expression::Any(alternatives))
    }

    fn operand(tokens: &mut Tokens, depth: usize) -> Option<Expression> {
        if depth > MAX_NESTING {
            return None;
        }
        match tokens.next()? {
            "!" => {
                let operand = Expression::operand(tokens, depth + 1)?;
                Some(Expression::Not(Box::new(operand)))
            }
            "(" => {
                let inner = Expression::any(tokens, depth)?;
                tokens.next_if_eq(&")")?;
                Some(inner)
            }
            "true" => Some(Expression::True),
            name if name.contains("{{") => {
                let piece = |piece: &str| match piece.split_once("{{") {
                    Some((literal, pattern)) => format!("{}(?:{pattern})", regex::escape(literal)),
                    None => regex::escape(piece),
                };
                let pattern: String = name.split("}}").map(piece).collect();
                let pattern = Regex::new(&format!("^{pattern}$")).ok()?;
                Some(Expression::Pattern(pattern))
            }
            name if name.starts_with(|c: char| c.is_ascii_alphanumeric() || c == '_') => {
                Some(Expression::Name(name.into()))
            }
            _ => None,
        }
    }

    fn holds(&self, features: &Features) -> bool {
        self.value(&|name| Some(features.0.contains(&name)), features) == Some(true)
    }

    /// The expression's value in three-valued logic. `known` gives `None` for a feature that may go
    /// either way.
    fn value(&self, known: &dyn Fn(&str) -> Option<bool>, features: &Features) -> Option<bool> {
        let decided_by = |parts: &[Expression], decisive: bool| {
            let values: Vec<_> = parts
                .iter()
                .map(|part| part.value(known, features))
                .collect();
            if values.contains(&Some(decisive)) {
                Some(decisive)
            } else if values.contains(&None) {
                None
            } else {
                Some(!decisive)
            }
        };
        match self {
            Expression::True => Some(true),
            Expression::Name(name) => known(name),
            Expression::Pattern(pattern) => {
                Some(features.0.iter().any(|name| pattern.is_match(name)))
            }
            Expression::Not(operand) => operand.value(known, features).map(|value| !value),
            Expression::All(parts) => decided_by(parts, false),
            Expression::Any(parts) => decided_by(parts, true),
        }
    }
}

/// A test's conditions, each as its text and its expression.
#[derive(Default)]
pub(super) struct Conditions {
    requires: Vec<(String, Expression)>,
    unsupported: Vec<(String, Expression)>,
    expected_failures: Vec<(String, Expression)>,
}

impl Conditions {
    pub fn read(file: &TestFile) -> Result<Conditions, Error> {
        let mut conditions = Conditions::default();
        for directive in &file.directives {
            let list = match directive.keyword.as_str() {
                "REQUIRES" => &mut conditions.requires,
                "UNSUPPORTED" => &mut conditions.unsupported,
                "XFAIL" => &mut conditions.expected_failures,
                _ => continue,
            };
            for text in directive
                .text
                .split(',')
                .map(str::trim)
                .filter(|text| !text.is_empty())
            {
                let always = text == "*" && directive.keyword == "XFAIL";
                let expression = if always {
                    Ok(Expression::True)
                } else {
                    Expression::parse(text)
                };
                list.push((
                    text.to_owned(),
                    expression.map_err(|message| file.error(directive.line, message))?,
                ));
            }
        }
        Ok(conditions)
    }

    /// Why the test does not apply.
    pub fn exclusion(&self, features: &Features) -> Option<String> {
        for (text, expression) in &self.requires {
            if !expression.holds(features) {
                return Some(format!("REQUIRES: {text}"));
            }
        }
        for (text, expression) in &self.unsupported {
            if expression.holds(features) {
                return Some(format!("UNSUPPORTED: {text}"));
            }
        }
        None
    }

    /// Whether the `common` features alone rule the test out, whatever a device may add to them.
    pub fn exclude_every_device(&self, common: &Features) -> bool {
        let depends_on_device = |name: &str| {
            let mut rows = FROM_FEATURES
                .iter()
                .chain(&FROM_EXTENSIONS)
                .chain(&FROM_VENDORS);
            name.starts_with("VK_") || name == "Lavapipe" || rows.any(|row| row.0 == name)
        };
        let known = |name: &str| (!depends_on_device(name)).then(|| common.0.contains(&name));
        self.requires
            .iter()
            .any(|(_, expression)| expression.value(&known, common) == Some(false))
            || self
                .unsupported
                .iter()
                .any(|(_, expression)| expression.value(&known, common) == Some(true))
    }

    pub fn expected_failure(&self, features: &Features) -> Option<String> {
        let found = self
            .expected_failures
            .iter()
            .find(|(_, expression)| expression.holds(features));
        found.map(|(text, _)| format!("XFAIL: {text}"))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn expressions_follow_lits_grammar() {
        let options = Options {
            images: None,
            root: None,
            features: vec!["Extra".into(), "no-SM_6_9".into()],
        };
        let features = Features::of_any_device(&options);
        for (text, value) in [
            ("Vulkan && !Clang && !DXC", true),
            ("Metal || Vulkan && Extra", true),
            ("(Metal || Vulkan) && SM_6_9", false),
            ("vulkan", false),
            ("SM_{{6_[0-3]}}", true),
            ("!!true", true),
        ] {
            assert_eq!(features.satisfy(text), Ok(value), "{text}");
        }
        for text in [
            "",
            "Vulkan &",
            "Vulkan Metal",
            "(Vulkan",
            "*",
            &"!".repeat(100_000),
        ] {
            assert!(features.satisfy(text).is_err());
        }
    }
}
