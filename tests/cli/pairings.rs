use crate::support::{assert_refused, count, output};

#[test]
fn named_graphs_have_their_known_counts() {
    for (graph, expected) in [
        ("complete:0", "1"),
        ("complete:7", "0"),
        ("complete:32", "191898783962510625"),
        ("complete:36 --verify", "221643095476699771875"),
        ("torus:6x6", "90176"),
        ("torus:2x2", "2"),
        // OEIS A004003, A239273 and A005271.
        ("grid:16x16", "2444888770250892795802079170816"),
        ("King:8×8", "3263262629905"),
        ("cube:6", "16332454526976"),
    ] {
        assert_eq!(count(&format!("pairings {graph}"), ""), expected, "{graph}");
    }
    // The Petersen graph.
    assert_eq!(count("pairings -", "IheA@GUAo\n"), "6");
}

#[test]
fn answers_use_the_peoples_names() {
    let friends = "Ann Lee,민준\n민준,Bo\nBo,Cy\nCy,Ann Lee\n";
    assert_eq!(
        output("list pairings -", friends),
        "\"Ann Lee\" 민준, Bo Cy\n\"Ann Lee\" Cy, 민준 Bo\n"
    );
    assert_eq!(output("find pairings - --json", "a b"), "{\"pairs\":[[\"a\",\"b\"]]}\n");
}

#[test]
fn a_seeded_sample_is_the_same_on_any_number_of_threads() {
    let sample = |threads| {
        output(&format!("sample pairings king:6x6 -n 20 --seed 7 --threads {threads}"), "")
    };
    assert_eq!(sample(1), sample(3));
}

#[test]
fn bad_graphs_are_refused() {
    assert_refused("count pairings -", "a b\nc c\n", &["stdin:2:1", "paired with itself"]);
    assert_refused("count pairings -", "4 3\n1 2\n2 3\n4 1\n", &["stdin:1:1", "--no-header"]);
    assert_eq!(count("pairings - --no-header", "4 3\n1 2\n2 3\n4 1\n"), "2");
    assert_refused("count pairings gird:4x4", "", &["did you mean grid"]);
    assert_refused("count pairings king:4", "", &["king:6x6"]);
    assert_refused("count pairings complete:1000000", "", &["limit"]);
    assert_refused("count pairings cube:99", "", &["limit"]);
}

#[test]
fn a_file_of_many_graphs_gives_a_result_for_each() {
    // A square, a star and the complete graph.
    let dimacs = "p edge 4 4\ne 1 2\ne 2 3\ne 3 4\ne 4 1\nc next\np edge 4 3\ne 1 2\ne 1 3\ne 1 4\np edge 4 6\ne 1 2\ne 1 3\ne 1 4\ne 2 3\ne 2 4\ne 3 4";
    for graphs in [">>graph6<<Cl\nCF\nC~\n", ">A geng\nCl\n:Ccf\nC~\n>Z 3 graphs\n", dimacs] {
        assert_eq!(count("pairings -", graphs), "2\n0\n3", "{graphs}");
    }
    assert_eq!(output("find pairings -", "CF\nC~\n"), "# graph 1\n# graph 2\n0 1, 2 3\n");
    assert_refused("count pairings - --shard 0/2", "Cl\nC~\n", &["one graph at a time"]);
    assert_refused("export pairings -", "Cl\nC~\n", &["stdin:2:1", "one at a time"]);
    let ran = crate::support::run("count pairings -", "Cl\nC~\nC~~\n");
    assert!(
        ran.status == 2 && ran.stdout == "2\n3\n" && ran.stderr.contains("stdin:3:1"),
        "{ran:?}"
    );
}
