//! Checkpoints of every kind of state, each caught well into its work.
//!
//! A run that started again would reach the right total too. So each count that a file holds is
//! also changed, under a new checksum: if the total then stays right, that progress was thrown away.

use std::fs;

use xxhash_rust::xxh3::xxh3_128;

use crate::support::{Ran, fixture, output, run};

macro_rules! checkpoints {
    ($($name:ident: $problem:literal => $count:literal, $counts_at:expr;)*) => {$(
        #[test]
        fn $name() {
            assert_resumes(stringify!($name), $problem, $count, &$counts_at);
        }
    )*};
}

// The file's name: its problem => the count, and the offsets of counts that the file holds.
checkpoints! {
    sweep: "tilings notched.txt --pieces L3" => "71074226069908450", [3197];
    sweep_islands: "tilings islands.txt --pieces L3" => "138214879578216", [82, 3060];
    sweep_half_turn: "tilings 10x15 --pieces L3" => "6341686348432", [3871];
    sweep_strip: "tilings 12x60 --pieces L3"
        => "30026565357178371057773299756824191748912254642470647701606716183195114", [11863];
    sweep_spilled: "tilings notched.txt --pieces L3 --memory 200K --scratch FOLDER"
        => "71074226069908450", [5316];
    walk_bits: "tilings 6x10 --pieces L3,2x2 --engine bits" => "212926", [74];
    walk_cells: "tilings 7x8 --pieces L3,2x2 --engine cells" => "71248", [74];
    walk_chosen: "covers queens.dlx" => "14200", [74];
    walk_shard: "tilings 6x10 --pieces L3,2x2 --engine bits --shard 1/3" => "69737", [74];
    distinct: "tilings 8x8 --pieces tetrominoes --distinct" => "2384735766", [74, 106, 1235];
    words: "words AAAA/AAAA/AAAA/AAAA --word AAAAAAAAAAAA" => "2310264", [90];
    words_shard: "words AAAA/AAAA/AAAA/AAAA --word AAAAAAAAAAAA --shard 1/3" => "542795", [90];
    permanent: "pairings two-sided-48.g6" => "248387462131149232", [90];
    permanent_shard: "pairings two-sided-48.g6 --shard 1/3"
        => "340282366920938457228972125693395959366", [90];
    contraction: "pairings dense-44.g6" => "28582347266244232014", [90];
    contraction_shard: "pairings dense-44.g6 --shard 5/32" => "2804312080872068492669", [90];
    inclusion_exclusion: "pairings few-forbidden-60.g6"
        => "10136328996012885074353781612116710230400", [122, 2234];
    signs_narrow: "signs --file twenty.signs --range -30..30" => "1517508356426870771130", [7450];
    signs_wide: "signs --file twelve.signs --range -1000..1000"
        => "976875735479931000000000000", [74, 106, 362];
    verify_sweep: "tilings 12x12 --pieces L3 --verify" => "2033502499954", [106, 4128];
    verify_walk: "tilings 6x10 --pieces L3,2x2 --engine bits --verify" => "212926", [106, 138];
    finished: "tilings 12x12 --pieces L3" => "2033502499954", [106];
}

fn stored(name: &str) -> Vec<u8> {
    fs::read(fixture(&format!("checkpoints/{name}.checkpoint"))).unwrap()
}

fn resume(command: &str, checkpoint: &[u8]) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("checkpoint");
    fs::write(&path, checkpoint).unwrap();
    run(&format!("{command} --checkpoint"), &[&path])
}

/// The count moves by 8, so that Burnside's sum still divides.
fn with_count_changed(checkpoint: &[u8], at: usize) -> Vec<u8> {
    let mut bytes = checkpoint[..checkpoint.len() - 16].to_vec();
    bytes[at] ^= 8;
    bytes.extend(xxh3_128(&bytes).to_le_bytes());
    bytes
}

fn assert_resumes(name: &str, problem: &str, count: &str, counts_at: &[usize]) {
    let (checkpoint, command) = (stored(name), format!("count {problem} --json --stats"));
    let printed = |ran: &Ran| {
        assert_eq!(ran.status, Some(0), "{}", ran.stderr);
        serde_json::from_str::<serde_json::Value>(&ran.stdout).unwrap()["count"].clone()
    };
    let ran = resume(&command, &checkpoint);
    assert_eq!(printed(&ran), count);
    assert!(name == "finished" || ran.stderr.contains("resumed from"), "{}", ran.stderr);
    for &at in counts_at {
        let ran = resume(&command, &with_count_changed(&checkpoint, at));
        if problem.contains("--verify") {
            assert_eq!((ran.status, &*ran.stdout), (Some(3), ""), "the count at {at} is not used");
        } else {
            assert_ne!(printed(&ran), count, "the count at {at} is not used");
        }
    }
}

/// A list's checkpoint covers the version, so this holds until the version's number changes.
#[test]
fn lists_go_on_with_the_next_answer() {
    for (name, command, written) in [
        ("list", "list permutations 6", 512),
        ("list_shard", "list tilings 6x9 --pieces L3 --shard 1/2 --json", 1536),
    ] {
        let rest: String = output(command, &[]).split_inclusive('\n').skip(written).collect();
        let ran = resume(command, &stored(name));
        assert!(!rest.is_empty() && ran.stdout == rest, "{name}: {}", ran.stderr);
    }
}
