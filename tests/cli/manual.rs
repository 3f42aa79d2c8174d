/// Every `console` block of the manual is run, and its output compared.
#[test]
fn the_manuals_commands_print_what_it_says() {
    trycmd::TestCases::new().case("README.md").case("docs/**/*.md");
}
