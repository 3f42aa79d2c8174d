use crate::support::{assert_refused, count, output, run};

#[test]
fn counts_follow_their_formulas() {
    for (problem, expected) in [
        ("combinations 4 2", "6"),
        ("combinations 5 0", "1"),
        ("combinations 3 4", "0"),
        ("combinations 200 100", "90548514656103281165404177077484163874504589675413336841320"),
        ("permutations 30", "265252859812191058636308480000000"),
        ("permutations 10 3", "720"),
        ("permutations --items m,i,s,s,i,s,s,i,p,p,i", "34650"),
        ("subsets 100", "1267650600228229401496703205376"),
        ("products 2 3 4", "24"),
        ("partitions 1000", "24061467864032622473692149727991"),
    ] {
        assert_eq!(count(problem, ""), expected, "{problem}");
        assert_eq!(count(&format!("{problem} --verify"), ""), expected, "{problem}");
    }
}

#[test]
fn items_name_the_things_with_or_without_their_number() {
    for (problem, expected) in [
        ("combinations 2 --items 'a, b,c'", "a b\na c\nb c\n"),
        ("combinations 3 2 --items a,b,c", "a b\na c\nb c\n"),
        ("permutations 3 --items a,a,b", "a a b\na b a\nb a a\n"),
        ("permutations 1 --items -1,1", "-1\n1\n"),
        ("subsets --items 가,나", "\n가\n가 나\n나\n"),
        ("products 1 2 --items x,y", "x x\nx y\n"),
        ("products --items S,L --items red", "S red\nL red\n"),
        ("subsets 1 --items '\"' --json", "{\"values\":[]}\n{\"values\":[\"\\\"\"]}\n"),
    ] {
        assert_eq!(output(&format!("list {problem}"), ""), expected, "{problem}");
    }
}

#[test]
fn skipping_jumps_to_any_rank() {
    let last = output("list permutations 30 --skip 265252859812191058636308479999999", "");
    assert!(last.starts_with("29 28 27 ") && last.lines().count() == 1, "{last}");
    assert_eq!(
        output("list combinations 1000000000000 2 --skip 999999999999 --limit 1", ""),
        "1 2\n"
    );
}

#[test]
fn picking_none_has_one_answer_and_picking_too_many_has_none() {
    assert_eq!(output("find combinations 5 0", ""), "\n");
    assert_eq!(run("find combinations 3 4", "").status, 1);
    assert_eq!(run("sample permutations 3 4", "").status, 1);
}

#[test]
fn bad_arguments_are_refused() {
    assert_refused("count combinations 5", "", &["how many to pick"]);
    assert_refused("count combinations 4 2 --items a,b,c", "", &["4 things", "there are 3"]);
    assert_refused("count subsets --items a,,b", "", &["--items:1:3", "empty item"]);
    assert_refused("count subsets many", "", &["whole number"]);
    assert_refused("count permutations 1000000000", "", &["limit"]);
}
