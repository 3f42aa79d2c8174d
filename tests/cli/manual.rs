use crate::support::output;

/// Every `console` block of the manual is run, and its output compared.
#[test]
fn the_manuals_commands_print_what_it_says() {
    trycmd::TestCases::new().case("README.md").case("docs/**/*.md");
}

#[test]
fn completions_and_the_man_page_name_every_verb_and_family() {
    let names = |help: &str, heading: &str| -> Vec<String> {
        let listing = help.split_once(heading).unwrap().1.split("\n\n").next().unwrap();
        let entries = listing.lines().filter_map(|line| line.strip_prefix("  ")?.split(' ').next());
        entries.filter(|name| !["", "help"].contains(name)).map(String::from).collect()
    };
    let verbs = names(&output("--help", ""), "Commands:");
    let families = names(&output("count --help", ""), "Families:");
    assert!(verbs.len() >= 10 && families.len() >= 11, "{verbs:?} {families:?}");
    let (man, bash, fish) =
        (output("man", ""), output("completions bash", ""), output("completions fish", ""));
    for name in verbs.iter().chain(&families) {
        assert!(
            man.contains(&format!(".SS {name}\n")) && bash.contains(name) && fish.contains(name),
            "{name}"
        );
        let verb = if families.contains(name) { "count" } else { "" };
        assert!(
            output(&format!("{verb} {name} --help"), "").contains("Example"),
            "{name} has no example"
        );
    }
}
