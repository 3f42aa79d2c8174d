//! Times, sizes and ranges, as people type them after a flag.

use std::ops::RangeBounds;
use std::time::Duration;

/// Reads `0.5`, `200ms`, `10 s`, `2m` or `1h`, if its seconds are within `bounds`. A plain number
/// is seconds.
pub fn parse_time(text: &str, bounds: impl RangeBounds<f64>) -> Option<Duration> {
    let text = text.trim().to_ascii_lowercase();
    let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let unit = match (unit, unit.trim_end_matches('s')) {
        ("ms", _) => 1e-3,
        (_, "" | "sec" | "second") => 1.0,
        ("m", _) | (_, "min" | "minute") => 60.0,
        ("h", _) | (_, "hour") => 3600.0,
        _ => return None,
    };
    let seconds = number.trim().parse::<f64>().ok()? * unit;
    Duration::try_from_secs_f64(seconds).ok().filter(|_| bounds.contains(&seconds))
}

/// Reads `512M`, `1.5 GB`, `2GiB` or a plain number of bytes. Units are powers of 1024.
pub fn parse_size(text: &str) -> Result<u64, String> {
    let text = text.trim().to_ascii_uppercase();
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = unit.strip_suffix("IB").or(unit.strip_suffix('B')).unwrap_or(unit);
    let power = ["", "K", "M", "G", "T"].iter().position(|&known| known == unit);
    match (number.trim().parse::<f64>(), power) {
        (Ok(number), Some(power)) if number > 0.0 => {
            Ok((number * 1024f64.powi(power as i32)) as u64)
        }
        _ => Err("expected a size such as 512M or 8G".into()),
    }
}

/// The ends of `LO..HI` or `LO..=HI`, of which one may be left out. Any other text is both ends.
pub(crate) fn range_ends(text: &str) -> [Option<&str>; 2] {
    match text.split_once("..=").or(text.split_once("..")) {
        Some((low, high)) => [low, high].map(|end| Some(end.trim()).filter(|end| !end.is_empty())),
        None => [Some(text.trim()); 2],
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn times_read_as_people_type_them() {
        for text in ["90", "90s", " 90 S ", "9e1", "1.5m", "1.5 minutes", "0.025h", "90000ms"] {
            assert_eq!(parse_time(text, 90.0..=90.0), Some(Duration::from_secs(90)), "{text}");
            assert_eq!(parse_time(text, ..90.0), None, "{text}");
        }
        for text in ["", "s", "-1", "5x", "nan", "inf", "1e99", "1 2"] {
            assert_eq!(parse_time(text, ..), None, "{text}");
        }
    }

    #[test]
    fn sizes_read_as_people_type_them() {
        for text in ["1536M", "1.5G", "1.5 gb", "1.5GiB", "1610612736"] {
            assert_eq!(parse_size(text), Ok(3 << 29));
        }
        for text in ["", "G", "-1G", "0", "5X", "nan"] {
            assert!(parse_size(text).is_err(), "{text}");
        }
    }
}
