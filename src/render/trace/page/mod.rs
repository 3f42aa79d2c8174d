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
    // One pass, so that nothing filled in is taken for a gap.
    let parts = include_str!("index.html").split("@@").enumerate();
    parts.map(|(at, part)| if at % 2 == 0 { part.into() } else { fill(part) }).collect()
}
