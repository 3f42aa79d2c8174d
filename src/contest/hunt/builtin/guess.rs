//! Few strings of signs have a sequence, so a case is a sequence, and its signs are the input.

use super::{Builtin, between};
use crate::contest::hunt::excerpt;
use crate::contest::hunt::sample::{Scale, one_in};
use crate::search::{Picture, Random};

pub(super) const BUILTIN: Builtin =
    Builtin { spec: "n in 1..10\na[n] in -10..10", plant, to_input: Some(to_input) };

/// The signs depend only on the order of the prefix sums, so that is what is drawn. With eleven
/// different sums and the least next to the greatest, every answer needs a 10 or a -10.
fn plant(scale: Scale, random: &mut Random) -> String {
    let (length, is_tight) = match scale {
        Scale::Extreme(_) => (10, true),
        Scale::Within(reach) => {
            (between(2, (reach as usize).clamp(3, 10), random), one_in(4, random))
        }
    };
    let mut sums: Vec<usize> = (0..=length).collect();
    if is_tight {
        sums = (1..length).collect();
        random.shuffle(&mut sums);
        // A search from the front meets a late leap only after a long time.
        let at = if let Scale::Extreme(0..=2) = scale { 0 } else { between(0, length - 1, random) };
        let falls =
            if let Scale::Extreme(index) = scale { index % 4 == 0 } else { one_in(2, random) };
        sums.splice(at..at, if falls { [length, 0] } else { [0, length] });
    } else {
        let levels = between(1, length, random);
        sums.fill_with(|| between(0, levels, random));
    }
    let steps: Vec<String> =
        sums.windows(2).map(|pair| (pair[1] as i64 - pair[0] as i64).to_string()).collect();
    format!("{length}\n{}\n", steps.join(" "))
}

/// Each range of the sequence, in the input's order, with its sum.
fn range_sums(sequence: &[i64]) -> impl Iterator<Item = (usize, usize, i64)> {
    let from = move |first| {
        (first..sequence.len()).map(move |last| (first, last, sequence[first..=last].iter().sum()))
    };
    (0..sequence.len()).flat_map(from)
}

fn sign(sum: i64) -> char {
    ['-', '0', '+'][(sum.signum() + 1) as usize]
}

fn to_input(case: &str) -> String {
    let sequence: Vec<i64> =
        case.split_whitespace().skip(1).filter_map(|word| word.parse().ok()).collect();
    format!(
        "{}\n{}\n",
        sequence.len(),
        range_sums(&sequence).map(|(.., sum)| sign(sum)).collect::<String>()
    )
}

/// A sequence over the triangle of its range sums, whose signs are the input.
pub(super) fn picture(sequence: &str) -> Picture {
    let sequence: Vec<i64> =
        sequence.split_whitespace().filter_map(|word| word.parse().ok()).collect();
    let mut text: String = sequence.iter().map(|number| format!("{number:5}")).collect();
    text += "\nwith the range sums";
    for (first, last, sum) in range_sums(&sequence) {
        if first == last {
            text += &format!("\n{}", " ".repeat(5 * first));
        }
        text += &if sum == 0 { format!("{sum:5}") } else { format!("{sum:+5}") };
    }
    Picture::Text(text + "\n")
}

/// What is wrong with an answer, if anything.
pub fn rejection(input: &[u8], output: &[u8]) -> Option<String> {
    let (length, signs) = str::from_utf8(input).ok()?.split_once('\n')?;
    let mut sequence = Vec::new();
    for word in output.split(u8::is_ascii_whitespace).filter(|word| !word.is_empty()) {
        match str::from_utf8(word).ok().and_then(|word| word.parse().ok()) {
            Some(number @ -10..=10) => sequence.push(number),
            _ => {
                return Some(format!(
                    "{} is not a number from -10 to 10",
                    excerpt::clipped(word, 40)
                ));
            }
        }
    }
    if sequence.len().to_string() != length {
        return Some(format!("the count of numbers is {}, and should be {length}", sequence.len()));
    }
    let ((first, last, sum), wanted) = range_sums(&sequence)
        .zip(signs.chars())
        .find(|&((.., sum), wanted)| sign(sum) != wanted)?;
    Some(format!("S[{}][{}] is {wanted}, but that range adds up to {sum}", first + 1, last + 1))
}
