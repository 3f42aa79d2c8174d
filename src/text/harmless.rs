//! Users' text on its way out: it must stay text in a terminal, a picture or a page.

/// Whether a terminal or an XML reader would act on this character rather than show it: a control,
/// a line separator, a change of writing direction, or one that XML forbids.
pub(crate) fn is_harmful(c: char) -> bool {
    c.is_control()
        || matches!(c, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}' | '\u{fffe}' | '\u{ffff}')
}

/// One line that is safe to show: spaces for its tabs, and U+FFFD for whatever else a terminal would
/// act on.
pub fn harmless(line: &str) -> String {
    line.replace('\t', " ").replace(is_harmful, "\u{fffd}")
}

/// One harmless line, as the content of an HTML or SVG element.
pub(crate) fn escape_markup(line: &str) -> String {
    harmless(line)
        .replace('&', "&amp;")
        .replace('<', "&lt;")
        .replace('>', "&gt;")
        .replace('"', "&quot;")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn nothing_is_left_to_act_on() {
        assert_eq!(harmless("민준\t\x1b[2J\u{9b}\u{202e}\u{ffff}"), "민준 �[2J���");
        assert_eq!(escape_markup("<a b=\"&\">\n"), "&lt;a b=&quot;&amp;&quot;&gt;�");
    }
}
