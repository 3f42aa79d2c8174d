use crate::support::{assert_refused, count, output, run};

#[test]
fn strings_may_start_with_a_minus() {
    for (problem, expected) in [
        ("-+0++++--+", "120"),
        ("-+0++++--+ --range -3..3", "1"),
        ("--range=-3..3 -+0++++--+ --verify", "1"),
        ("+-+", "0"),
        ("++++++", "1000"),
        ("-", "10"),
        ("---", "100"),
        ("--+", "45"),
        ("-0+", "10"),
    ] {
        assert_eq!(count(&format!("signs {problem}"), ""), expected, "{problem}");
    }
    assert_eq!(output("find signs --file -", "- + 0 +\r\n+ + +\r\n- -\r\n+\r\n"), "-8 10 -2 1\n");
}

#[test]
fn a_contradiction_is_named() {
    let ran = run("find signs +-+", "");
    assert!(ran.status == 1 && ran.stderr.contains("x1+x2 < 0 (entry 2)"), "{ran:?}");
}

#[test]
fn bad_strings_and_ranges_are_refused() {
    assert_refused("count signs ++++", "", &["4 signs", "2 values have 3", "3 have 6"]);
    assert_refused("count signs +x+", "", &["STRING:1:2", "not a sign"]);
    assert_refused("count signs --file -", "\n", &["no signs"]);
    assert_refused("count signs + --range 3..1", "", &["empty"]);
    assert_refused("count signs + --range 3", "", &["-10..10"]);
}
