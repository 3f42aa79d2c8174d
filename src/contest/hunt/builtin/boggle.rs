use super::{Builtin, between, lines};
use crate::contest::hunt::sample::{Scale, one_in};
use crate::search::Random;

pub(super) const BUILTIN: Builtin = Builtin {
    spec: "cases 1..50\nboard[5][5] of 'A-Z'\nn in 1..10\nrepeat n: word[1..10] of 'A-Z'",
    plant,
    to_input: None,
};

/// Spells words by walking the board. Some walks take one wrong step, or one wrong letter.
fn plant(scale: Scale, random: &mut Random) -> String {
    let mut alphabet: Vec<u8> = (b'A'..=b'Z').collect();
    if let Scale::Extreme(index) = scale {
        // Every path spells nearly all of each word. The odd letter is on no cell, or on one.
        let mut cells = [b'A'; 25];
        cells[24] += u8::from(index % 4 == 2);
        let word = |last: u8| format!("AAAAAAAA{}{}\n", char::from(cells[24]), char::from(last));
        return format!("{}10\n{}", lines(&cells, 5), (b'B'..=b'K').map(word).collect::<String>());
    }
    random.shuffle(&mut alphabet);
    alphabet.truncate([2, 3, 4, 6, 10, 26, 26][between(0, 6, random)]);
    let letter = |random: &mut Random| alphabet[between(0, alphabet.len() - 1, random)];
    let cells: Vec<u8> = (0..25).map(|_| letter(random)).collect();
    let count = between(1, 10, random);
    let mut case = format!("{}{count}\n", lines(&cells, 5));
    for _ in 0..count {
        let length = between(1, 10, random);
        let slip = between(0, 2 * length, random);
        let mut at = between(0, 24, random);
        let mut word = Vec::new();
        for index in 0..length {
            word.push(if index == slip && one_in(2, random) { letter(random) } else { cells[at] });
            let distance = |to: usize| (to / 5).abs_diff(at / 5).max((to % 5).abs_diff(at % 5));
            // A wrong step stays put, jumps a cell, or wraps round an edge.
            let allowed = |&to: &usize| {
                if index + 1 == slip { distance(to) % 2 == 0 } else { distance(to) == 1 }
            };
            let steps: Vec<usize> = (0..25).filter(allowed).collect();
            at = steps[between(0, steps.len() - 1, random)];
        }
        case += &lines(&word, length);
    }
    case
}
