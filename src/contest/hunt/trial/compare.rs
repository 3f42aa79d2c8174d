//! Comparing outputs word by word, as judges do.

use std::ops::Range;

/// The first words that differ, as byte ranges. Where an output has ended, its range is empty.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Difference {
    pub expected: Range<usize>,
    pub got: Range<usize>,
}

fn word_after(text: &[u8], end: usize) -> Range<usize> {
    let Some(gap) = text[end..].iter().position(|byte| !byte.is_ascii_whitespace()) else {
        return end..end;
    };
    let start = end + gap;
    start
        ..text[start..].iter().position(u8::is_ascii_whitespace).map_or(text.len(), |at| start + at)
}

pub fn first_difference(expected: &[u8], got: &[u8], tolerance: Option<f64>) -> Option<Difference> {
    let mut at = Difference { expected: 0..0, got: 0..0 };
    loop {
        at = Difference {
            expected: word_after(expected, at.expected.end),
            got: word_after(got, at.got.end),
        };
        let (wanted, word) = (&expected[at.expected.clone()], &got[at.got.clone()]);
        if wanted != word && !tolerance.is_some_and(|tolerance| is_close(wanted, word, tolerance)) {
            return Some(at);
        }
        if word.is_empty() {
            return None;
        }
    }
}

/// Whether both are numbers, with an absolute or a relative error within `tolerance`.
fn is_close(wanted: &[u8], word: &[u8], tolerance: f64) -> bool {
    let number = |word| str::from_utf8(word).ok()?.parse::<f64>().ok().filter(|n| n.is_finite());
    let (Some(wanted), Some(got)) = (number(wanted), number(word)) else { return false };
    // An error of exactly the tolerance passes, however the decimals round in binary.
    let slack = if tolerance > 0.0 { 2.0 * f64::EPSILON } else { 0.0 };
    (wanted - got).abs() <= (tolerance + slack) * wanted.abs().max(1.0)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spacing_is_free_and_words_are_not() {
        assert_eq!(first_difference(b"1 2\n", b" 1\r\n2", None), None);
        assert_eq!(
            first_difference(b"1 2\n", b"1\n", None),
            Some(Difference { expected: 2..3, got: 1..1 })
        );
        assert_eq!(
            first_difference(b"1", b"1 7", None),
            Some(Difference { expected: 1..1, got: 2..3 })
        );
        assert!(first_difference(b"1.0", b"1", None).is_some());
    }

    #[test]
    fn tolerance_is_absolute_or_relative() {
        let passes = |wanted: &str, got: &str| {
            first_difference(wanted.as_ref(), got.as_ref(), Some(1e-3)).is_none()
        };
        assert!(passes("0.3", "0.301") && passes("5000", "5004.5") && passes("YES 1", "YES 1.0"));
        assert!(
            !passes("0.3", "0.3011")
                && !passes("1", "nan")
                && !passes("1", "")
                && !passes("inf", "1e999")
        );
    }
}
