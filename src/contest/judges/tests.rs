use super::*;
use crate::families::checks::mutated;
use crate::search::Random;

const INPUTS: [(Judge, &str, &str); 4] = [
    (
        Judge::Boggle,
        "1\nABCDE\nFGHIJ\nKLMNO\nPQuST\nVWXYZ\n3\nABAG\nAA\nquq\n",
        "ABAG YES\nAA NO\nquq YES\n",
    ),
    (Judge::Picnic, "3\n4 4\n0 1 1 2 2 3 3 0\n0 0\n3 1\n0 2\n", "2\n1\n0\n"),
    (Judge::Boardcover, "3\n2 3\n...\n...\n1 2\n##\n2 2\n..\n..\n", "2\n1\n0\n"),
    (Judge::Guess, "2\n+0-\n", "1 -1\n"),
];

fn output(judge: Judge, text: &str) -> Result<String, String> {
    let cases = judge.read(&Source::new("input", text)).map_err(|error| error.to_string())?;
    cases.output(&Run::new()).map_err(|stop| stop.to_string())
}

#[test]
fn any_whitespace_separates_tokens() {
    for (judge, input, expected) in INPUTS {
        for gap in ["\n", " ", "\r\n", " \t\n\n"] {
            assert_eq!(output(judge, &input.replace('\n', gap)).as_deref(), Ok(expected));
        }
        assert_eq!(output(judge, &format!("Sample input\n{input}")).as_deref(), Ok(expected));
    }
    assert_eq!(output(Judge::Boardcover, "2 2 2\n. #\n. .\n3 0").as_deref(), Ok("1\n1\n"));
    assert_eq!(output(Judge::Guess, "2\n+ 0\n-").as_deref(), Ok("1 -1\n"));
}

#[test]
fn damaged_inputs_are_answered_or_refused() {
    let mut random = Random::new(1);
    for (judge, input, _) in INPUTS {
        let answered = (0..1000).filter(|_| output(judge, &mutated(input, &mut random)).is_ok());
        assert!((10..900).contains(&answered.count()));
    }
}
