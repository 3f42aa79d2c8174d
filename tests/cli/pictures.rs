use crate::support::{assert_refused, command, output, run};

/// The stdout of a run with these variables, and no others that bear on colour.
fn with_variables(arguments: &str, variables: &[&str]) -> String {
    let mut command = command();
    command.args(arguments.split(' ')).env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE");
    let ran = command.envs(variables.iter().map(|name| (name, "1"))).output().unwrap();
    String::from_utf8(ran.stdout).unwrap()
}

#[test]
fn tilings_are_coloured_only_where_colour_is_wanted() {
    let find = "find tilings 1x4 --pieces domino";
    assert_eq!(with_variables(find, &[]), "AABB\n\n");
    assert_eq!(with_variables(find, &["CLICOLOR_FORCE", "NO_COLOR"]), "AABB\n\n");
    let coloured = with_variables(find, &["CLICOLOR_FORCE"]);
    let runs: Vec<&str> = coloured.split("\x1b[0m").collect();
    let (first, second) = (runs[0].strip_suffix("A A "), runs[1].strip_suffix("B B "));
    assert!(first.is_some() && second.is_some() && first != second, "{coloured:?}");
}

#[test]
fn a_sheet_is_one_document_with_every_piece_of_every_answer() {
    let sheet = output("list tilings 2x4 --pieces domino --format svg", "");
    assert!(sheet.starts_with("<svg ") && sheet.ends_with("</svg>\n"));
    assert_eq!(["<svg ", "<g ", "<path "].map(|tag| sheet.matches(tag).count()), [1, 5, 20]);
}

#[test]
fn a_solid_is_drawn_layer_by_layer() {
    assert_eq!(output("find tilings 2x1x1 --pieces domino", ""), "A\n---\nA\n\n");
    let picture = output("find tilings 2x1x1 --pieces domino --format svg", "");
    assert_eq!(picture.matches(">A</text>").count(), 2);
}

#[test]
fn an_answer_with_no_drawing_is_drawn_as_its_text() {
    assert!(output("find combinations 5 3 --format svg", "").contains(">0 1 2</text>"));
}

#[test]
fn no_answer_makes_no_picture() {
    let ran = run("find tilings 3x3 --pieces domino --format svg", "");
    assert_eq!((ran.status, &*ran.stdout), (1, ""));
}

#[test]
fn a_picture_past_the_limit_is_not_begun() {
    for (verb, phrase) in [("find --format svg", "2 million"), ("trace --html -", "too large")] {
        let ran = run(&format!("{verb} pairings complete:2002"), "");
        assert!(ran.status == 3 && ran.stdout.is_empty() && ran.stderr.contains(phrase), "{verb}");
    }
}

#[test]
fn two_forms_at_once_are_refused() {
    assert_refused("find tilings 2x2 --pieces domino --json --format svg", "", &["--json"]);
}

#[test]
fn the_manuals_picture_is_what_its_command_prints() {
    let page = include_str!("../../docs/pictures.md");
    let line = page.lines().find(|line| line.ends_with("> pentominoes.svg")).unwrap();
    let arguments = line.strip_prefix("wantam ").unwrap().split(" > ").next().unwrap();
    let committed = include_str!("../../docs/images/pentominoes.svg");
    assert!(output(arguments, "").lines().eq(committed.lines()), "in docs/images, run: {line}");
}
