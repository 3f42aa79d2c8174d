//! Puts the page together from the files beside this one.

use base64::Engine;
use base64::prelude::BASE64_STANDARD;

use super::Summary;
use super::recording::Recording;
use crate::text::escape_markup;

/// Each uses only those before it, so without their imports they are one module.
const SCRIPTS: [&str; 6] = [
    include_str!("model.js"),
    include_str!("layout.js"),
    include_str!("paint.js"),
    include_str!("view.js"),
    include_str!("panels.js"),
    include_str!("app.js"),
];

pub(super) fn assemble(title: &str, summary: &Summary, recording: &Recording) -> String {
    let lines = SCRIPTS.iter().flat_map(|script| script.split_inclusive('\n'));
    let script: String = lines.filter(|line| !line.starts_with("import ")).collect();
    let data = miniz_oxide::deflate::compress_to_vec_zlib(&recording.json(), 6);
    let fill = |name| match name {
        "title" => escape_markup(title),
        "summary" => summary.to_string(),
        "state" => if summary.is_cut_short { "cut-short" } else { "whole" }.into(),
        "style" => format!("<style>\n{}</style>", include_str!("style.css")),
        "data" => BASE64_STANDARD.encode(&data),
        "script" => format!("<script type=\"module\">\n{script}</script>"),
        _ => unreachable!("the template has no gap named {name}"),
    };
    filled(include_str!("index.html"), fill)
}

/// `panes` are whole pages, each with its name.
pub(super) fn side_by_side(title: &str, table: &str, panes: &[(&str, String)]) -> String {
    let frame = |(name, page): &(&str, String)| {
        let page = page.replace('&', "&amp;").replace('"', "&quot;");
        format!("<iframe title=\"{name}\" srcdoc=\"{page}\"></iframe>\n")
    };
    filled(include_str!("comparison.html"), |name| match name {
        "title" => escape_markup(title),
        "table" => table.lines().map(|line| escape_markup(line) + "\n").collect(),
        _ => panes.iter().map(frame).collect(),
    })
}

/// In one pass, so that nothing filled in is taken for a gap.
fn filled(template: &'static str, fill: impl Fn(&'static str) -> String) -> String {
    let parts = template.split("@@").enumerate();
    parts.map(|(at, part)| if at % 2 == 0 { part.into() } else { fill(part) }).collect()
}
