//! What the pages share. Each is one file with nothing outside it, and the templates escape every
//! value.

use crate::model::outcome::Status;

const SHARED: [(&str, &str); 4] = [
    ("parts.html", include_str!("templates/parts.html")),
    ("page.html", include_str!("templates/page.html")),
    ("page.css", include_str!("templates/page.css")),
    ("page.js", include_str!("templates/page.js")),
];

/// Renders a page. `template` extends `page.html`, which has the blocks `title`, `style`, `body`
/// and `script`.
pub(crate) fn render(template: &str, values: minijinja::Value) -> anyhow::Result<String> {
    let mut environment = minijinja::Environment::new();
    for (name, text) in SHARED {
        environment.add_template(name, text)?;
    }
    Ok(environment.render_named_str("content.html", template, values)?)
}

/// The class of `page.css` that colours a status.
pub(super) fn tone(status: Status) -> &'static str {
    match status {
        Status::Pass => "good",
        Status::Skip => "none",
        _ if status.is_surprise() && !status.is_improvement() => "bad",
        _ => "odd",
    }
}
