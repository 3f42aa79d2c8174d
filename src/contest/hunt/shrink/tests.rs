use super::*;
use crate::contest::hunt::schedule::sampled_pack;
use crate::contest::hunt::tests::examples;
use crate::families::checks::mutated;
use crate::search::{Random, Run};

#[test]
fn every_edit_of_every_example_leaves_a_valid_case() {
    let run = Run::new();
    for inputs in examples(9) {
        let (format, name) = (Format::new(&inputs.spec, None, &run), inputs.spec.source.name());
        let read = |case: &str| Parsed::read(format.spec, format.case, case, &run).ok();
        let mut simpler = 0;
        for number in [2, 5, 14] {
            let case = &sampled_pack(&format, 1, number).unwrap()[0];
            let parsed = read(case).unwrap();
            let now = replay(&format, &parsed, Edit::Nothing).unwrap();
            assert_eq!(&now.text, case, "{name}");
            for edited in edits(&parsed, format.spec)
                .0
                .into_iter()
                .filter_map(|edit| replay(&format, &parsed, edit))
            {
                assert!(read(&edited.text).is_some(), "{name}:\n{}", edited.text);
                simpler += usize::from(edited < now);
            }
        }
        assert!(simpler > 0, "{name}");
    }
}

/// A generator may print anything, and its failures are read back to be shrunk.
#[test]
fn a_damaged_case_is_refused_or_replays_to_a_valid_one() {
    let (run, mut random) = (Run::new(), Random::new(1));
    for inputs in examples(9) {
        let (format, name) = (Format::new(&inputs.spec, None, &run), inputs.spec.source.name());
        let read = |case: &str| Parsed::read(format.spec, format.case, case, &run).ok();
        let good = &sampled_pack(&format, 1, 2).unwrap()[0];
        let mut accepted = 0;
        for _ in 0..400 {
            let damaged = mutated(good, &mut random);
            let Some(parsed) = read(&damaged) else { continue };
            let replayed = replay(&format, &parsed, Edit::Nothing).expect(&damaged);
            assert!(read(&replayed.text).is_some(), "{name}:\n{damaged}");
            accepted += 1;
        }
        assert!((1..400).contains(&accepted), "{name}: {accepted}");
    }
}
