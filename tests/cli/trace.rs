use serde_json::Value;

use crate::support::{assert_refused, count, output, run};

const FAMILIES: [(&str, &str); 11] = [
    ("tilings 3x4 --pieces L3", ""),
    ("pairings king:2x4", ""),
    ("words URLPM/XPRET/GIAET/XTNZY/XOQRS --word PRETTY", ""),
    ("signs -+0++++--+ --range -4..4", ""),
    ("combinations 5 3", ""),
    ("permutations 4", ""),
    ("subsets 3", ""),
    ("products 2 3", ""),
    ("partitions 6", ""),
    ("covers -", "a b c d\na b\nc d\na c\nb d\nb c\na\n"),
    ("inputs -", "n in 1..3\np[n] permutation\n"),
];

fn objects(arguments: &str, stdin: &str) -> Vec<Value> {
    output(arguments, stdin).lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn every_familys_log_meets_each_answer_and_undoes_each_choice() {
    for (problem, stdin) in FAMILIES {
        let events = objects(&format!("trace {problem} --json --limit 100000"), stdin);
        let (mut path, mut picture, mut answers) = (Vec::new(), &Value::Null, 0);
        for event in &events {
            match event["event"].as_str().unwrap() {
                "choose" => path.push((&event["text"], picture)),
                "undo" => {
                    assert_eq!(path.pop(), Some((&event["text"], &event["picture"])), "{problem}")
                }
                "answer" => answers += 1,
                "dead end" => assert_ne!(event["text"], "", "{problem}"),
                _ => {}
            }
            picture = &event["picture"];
        }
        assert!(path.is_empty(), "{problem}");
        assert_eq!(answers.to_string(), count(problem, stdin), "{problem}");
        assert_eq!(events.last().unwrap()["cut_short"], false);
    }
}

#[test]
fn every_family_compares_to_the_same_count() {
    for (problem, stdin) in FAMILIES {
        let count: u64 = count(problem, stdin).parse().unwrap();
        for search in objects(&format!("trace {problem} --compare --json"), stdin) {
            let is_right = search["answers"]["value"] == count;
            assert!(is_right || search["search"] == "every order", "{problem}: {search}");
        }
    }
}

#[test]
fn a_comparison_past_its_limit_says_what_is_estimated() {
    let table = output("trace tilings 4x6 --pieces L3 --compare --limit 200", "");
    let row = |name| table.lines().find(|line| line.starts_with(name)).unwrap();
    assert!(
        row("every order").contains("about") || row("every order").contains("at least"),
        "{table}"
    );
    assert!(
        row("states merged").ends_with(" 18") && !row("states merged").contains("about"),
        "{table}"
    );
}

#[test]
fn every_order_meets_each_tiling_once_for_each_order_of_its_pieces() {
    let log = output("trace tilings 3x4 --pieces L3 --every-order --no-pictures --limit 9999", "");
    assert!(log.contains(", 96 answers, ") && !log.contains('|'), "{log}");
}

#[test]
fn an_endless_search_is_cut_short() {
    let ran = run("trace tilings 30x30 --pieces L3 --no-pictures", "");
    assert!(ran.stdout.lines().last().unwrap().starts_with("cut short after 100 nodes"));
    assert!(ran.stderr.contains("--limit"));
}

#[test]
fn a_page_is_one_file_and_the_same_on_every_run() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("search.html");
    let quoted = shell_words::quote(file.to_str().unwrap());
    let ran = run(&format!("trace tilings 4x6 --pieces L3 --html {quoted}"), "");
    assert!(ran.stdout.is_empty() && ran.stderr.contains("18 answers"), "{ran:?}");
    let page = std::fs::read_to_string(&file).unwrap();
    assert_eq!(page, output("trace tilings 4x6 --html - --pieces L3", ""));
    assert!(page.contains("<h1>tilings 4x6 --pieces L3</h1>"));
    assert!(!page.contains("src=") && !page.contains("\nimport "));
}

#[test]
fn what_cannot_be_traced_is_refused() {
    assert_refused("trace subsets 3 --html no/such/folder.html", "", &["cannot write no/such"]);
    assert_refused("trace signs + --every-order", "", &["only one order"]);
    assert_refused("trace subsets 3 --limit 0", "", &["--limit"]);
}
