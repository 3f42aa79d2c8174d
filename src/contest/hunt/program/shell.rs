//! Whether a command needs a shell. Most do not, and start faster without one.

/// The script for `sh -c`, if `line` has pipes, redirections or variables. With `takes_arguments`,
/// a seed or a checker's files follow the line's last command, unless it places them itself.
pub(super) fn script(line: &str, takes_arguments: bool) -> Option<String> {
    let sets_variable = line.split_whitespace().next().is_some_and(|word| word.contains('='));
    let seen = seen_by_the_shell(line);
    if !sets_variable && !seen.contains(['|', '&', ';', '<', '>', '(', '$', '`', '*', '~', '\n']) {
        return None;
    }
    let places_them = line.contains("{seed}")
        || ["$1", "$2", "$3", "${1", "$@"].iter().any(|name| seen.contains(name));
    let arguments = if takes_arguments && !places_them { " \"$@\"" } else { "" };
    Some(format!("{}{arguments}", line.trim_end_matches([';', ' ', '\n'])))
}

/// The line without what its quotes hide. Double quotes hide nothing if they hold a `$`.
fn seen_by_the_shell(mut line: &str) -> String {
    let mut seen = String::new();
    while let Some(at) = line.find(['\'', '"']) {
        let quote = &line[at..=at];
        let (quoted, rest) = line[at + 1..].split_once(quote).unwrap_or((&line[at + 1..], ""));
        seen += &line[..at];
        seen += if quote == "\"" && quoted.contains('$') { quoted } else { "" };
        line = rest;
    }
    seen + line
}

#[cfg(test)]
mod tests {
    use super::script;
    use crate::families::checks::mutated;
    use crate::search::Random;

    #[test]
    fn only_what_a_shell_would_act_on_calls_for_one() {
        assert_eq!(script(r#"awk '$1 > 2' "a|b""#, true), None);
        assert_eq!(script(r#"echo "$1""#, true).unwrap(), r#"echo "$1""#);
        assert_eq!(script("N=1 ./make; ", true).unwrap(), r#"N=1 ./make "$@""#);
        assert_eq!(script("./a | ./b", false).unwrap(), "./a | ./b");
    }

    #[test]
    fn a_damaged_line_reaches_the_shell_as_it_was_typed() {
        let mut random = Random::new(1);
        let lines = (0..2000).map(|_| mutated(r#"awk '{ print }' "$1" | sort"#, &mut random));
        let scripts: Vec<_> =
            lines.filter_map(|line| Some((script(&line, false)?, line))).collect();
        assert!((500..1900).contains(&scripts.len()), "{}", scripts.len());
        assert!(scripts.iter().all(|(script, line)| line.trim_end() == script.trim_end()));
    }
}
