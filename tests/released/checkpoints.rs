//! Checkpoints of every kind of state, each caught well into its work.
//!
//! A run that started again would reach the right total too. So each count that a file holds is
//! also changed, under a new checksum: if the total then stays right, that progress was thrown away.

use std::ffi::OsString;
use std::fs;

use itertools::Itertools;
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

// Format version 2.
checkpoints! {
    irregular: "colourings grid:6x6 --colours 5" => "32921147633979091400", [1786];
    irregular_polynomials: "pairings few-forbidden-60.g6"
        => "10136328996012885074353781612116710230400", [1786];
    determinant: "trees grid:30x30"
        => "251483568571377593929826706029634878067223254226512311038871377497817660901185390459401\
            373503935420418272417336464317911768954289911107616655062056046572628796391936763020458\
            977961746465194303804102914809156052825118710971479610381746710792399688513896984058540\
            454579550287109009473374689775785018242005019436194917362179891992410932734719780970631\
            0174204780660745865800017116190204301758811324601118096778854400000000000000000000000",
        [314];
}

// Format version 3, as three ranks saved it. There is an offset for each part.
checkpoints! {
    ranks_sweep: "tilings 12x12 --pieces L3 --engine sweep" => "2033502499954", [4551, 6337, 4550];
    ranks_frontier: "paths grid:7x7 --from first --to last --engine sweep"
        => "575780564", [3018, 2962, 2802];
    ranks_walk: "queens 11 --engine cells" => "2680", [82, 82, 82];
}

/// A checkpoint's file, and the names and files of its parts.
#[derive(Clone)]
struct Stored {
    file: Vec<u8>,
    parts: Vec<(OsString, Vec<u8>)>,
}

fn stored(name: &str) -> Stored {
    let path = fixture(&format!("checkpoints/{name}.checkpoint"));
    let parts = fs::read_dir(path.with_extension("checkpoint.parts")).into_iter().flatten();
    let parts = parts.flatten().map(|part| (part.file_name(), fs::read(part.path()).unwrap()));
    Stored { file: fs::read(path).unwrap(), parts: parts.sorted().collect() }
}

fn resume(command: &str, checkpoint: &Stored) -> Ran {
    let folder = tempfile::tempdir().unwrap();
    let (path, parts) = (folder.path().join("checkpoint"), folder.path().join("checkpoint.parts"));
    fs::write(&path, &checkpoint.file).unwrap();
    for (name, part) in &checkpoint.parts {
        fs::create_dir_all(&parts).and_then(|()| fs::write(parts.join(name), part)).unwrap();
    }
    run(&format!("{command} --checkpoint"), &[&path])
}

/// Changes a file's contents, and returns its new checksum.
fn change(file: &mut [u8], edit: impl FnOnce(&mut [u8])) -> [u8; 16] {
    let (contents, checksum) = file.split_last_chunk_mut().unwrap();
    edit(contents);
    *checksum = xxh3_128(contents).to_le_bytes();
    *checksum
}

/// The count is in `part`, if there are parts. It moves by 8, so that Burnside's sum still divides.
fn with_count_changed(checkpoint: &Stored, part: usize, at: usize) -> Stored {
    let Stored { mut file, mut parts } = checkpoint.clone();
    if parts.is_empty() {
        change(&mut file, |bytes| bytes[at] ^= 8);
    } else {
        let checksum = change(&mut parts[part].1, |bytes| bytes[at] ^= 8);
        // The file ends in the low halves of its parts' checksums.
        let entry = file.len() - 16 - 8 * (parts.len() - part);
        change(&mut file, |bytes| bytes[entry..][..8].copy_from_slice(&checksum[..8]));
    }
    Stored { file, parts }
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
    for (part, &at) in counts_at.iter().enumerate() {
        let ran = resume(&command, &with_count_changed(&checkpoint, part, at));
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
