use super::*;
use crate::contest::hunt::schedule::sampled_pack;
use crate::contest::hunt::tests::examples;
use crate::search::Run;

#[test]
fn every_edit_of_every_example_leaves_a_valid_case() {
    let run = Run::new();
    for inputs in examples(9) {
        let (format, name) = (Format::new(&inputs.spec, None, &run), inputs.spec.source.name());
        let read = |case: &str| Tape::read(format.spec, format.case, case, &run).ok();
        let mut simpler = 0;
        for number in [2, 5, 14] {
            let case = &sampled_pack(&format, 1, number).unwrap()[0];
            let tape = read(case).unwrap();
            let now = replay(&format, &tape, Edit::Nothing).unwrap();
            assert_eq!(&now.text, case, "{name}");
            for edited in edits(&tape, format.spec)
                .0
                .into_iter()
                .filter_map(|edit| replay(&format, &tape, edit))
            {
                assert!(read(&edited.text).is_some(), "{name}:\n{}", edited.text);
                simpler += usize::from(edited < now);
            }
        }
        assert!(simpler > 0, "{name}");
    }
}
