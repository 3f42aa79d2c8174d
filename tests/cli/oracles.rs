use crate::support::{assert_refused, output};

#[test]
fn sizes_past_the_judges_limits_work() {
    let board = format!("1\n12 12\n{}", "............\n".repeat(12));
    assert_eq!(output("oracle boardcover", board), "2033502499954\n");
    let pairs: String = (0..36).flat_map(|a| (0..a).map(move |b| format!("{a} {b} "))).collect();
    assert_eq!(output("oracle picnic", format!("1 36 630 {pairs}")), "221643095476699771875\n");
    let (long, plain) = ("A".repeat(500), "AAAAA ".repeat(5));
    let verdicts = output("oracle boggle", format!("1 {plain} 2 {long} {long}B"));
    assert_eq!(verdicts, format!("{long} YES\n{long}B NO\n"));
    let signs = format!("200 {}", "+".repeat(20100));
    assert_eq!(output("oracle guess", signs), ["1"; 200].join(" ") + "\n");
}

#[test]
fn a_fault_has_its_case_its_place_and_its_cause() {
    for (problem, input, phrases) in [
        ("picnic", "2\n2 0\n4 1\n0 4\n", ["case 2", ":4:3", "student 4 is out of range"]),
        ("picnic", "1\n2 1\n1 1\n", ["case 1", ":3:3", "paired with itself"]),
        ("picnic", "1\n4 2\n0 1 2\n", ["case 1", ":3:6", "ends before a student of pair 2"]),
        ("picnic", "1\n4 1\n0 1 2 3\n", ["case 1", ":3:5", "more input"]),
        ("boardcover", "1\n2 3\n...\n..\n", ["case 1", ":4:1", "row 2 has 2 cells, not 3"]),
        ("boardcover", "1\n1 3\n.x.\n", ["case 1", ":3:2", "# or ."]),
        ("boggle", "1\nABCDE\nABCD\n", ["case 1", ":3:1", "row 2 has 4 cells"]),
        ("guess", "3\n+++++\n", ["3 values", ":2:6", "there are 5"]),
        ("guess", "2\n+-+\n", ["case 1", "no sequence", "clash"]),
    ] {
        assert_refused(&format!("oracle {problem}"), input, &phrases);
    }
    assert_refused("oracle picnik", "", &["did you mean picnic"]);
}
