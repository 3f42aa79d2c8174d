//! Quantities for people. Those that round take a natural logarithm, so that no size is too large.

use std::f64::consts::LN_10;

/// "1,234,567".
pub(crate) fn grouped(count: impl ToString) -> String {
    let digits = count.to_string();
    let groups = digits.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy);
    groups.collect::<Vec<_>>().join(",")
}

/// "1 node", "1,514 nodes".
pub(crate) fn counted(count: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(count), if count == 1 { "" } else { "s" })
}

/// `digits` significant digits and a power of ten, such as "4.2e17".
pub(crate) fn scientific(ln: f64, digits: usize) -> String {
    let power = (ln / LN_10).floor();
    // Formatting may round 9.99 up to 10, which moves the power.
    let small = format!("{:.*e}", digits - 1, (ln - power * LN_10).exp());
    let (mantissa, carry) = small.split_once('e').unwrap_or((&small, "0"));
    format!("{mantissa}e{}", power + carry.parse().unwrap_or(0.0))
}

/// Three significant digits: "38", "1,510", "4.23e17".
pub(crate) fn number(ln: f64) -> String {
    let value = ln.exp();
    if value >= 1e9 {
        return scientific(ln, 3);
    }
    let unit = 10f64.powf((value.log10().floor() - 2.0).max(0.0));
    grouped((value / unit).round() * unit)
}

/// A time in seconds, to two significant digits: "3.1 ms", "40 minutes", "2.5e9 years".
pub(crate) fn duration(ln: f64) -> String {
    const DAY: f64 = 86_400.0;
    const UNITS: [(f64, &str); 6] = [
        (365.25 * DAY, "years"),
        (DAY, "days"),
        (3600.0, "hours"),
        (60.0, "minutes"),
        (0.5, "seconds"),
        (0.0, "ms"),
    ];
    let (size, unit) =
        UNITS.into_iter().find(|(size, _)| ln.exp() >= 2.0 * size).unwrap_or(UNITS[5]);
    let ln = ln - if size == 0.0 { 1e-3 } else { size.max(1.0) }.ln();
    match ln.exp() {
        value if value < 0.1 => format!("{:.2} {unit}", value.max(0.01)),
        value if value < 9.95 => format!("{value:.1} {unit}"),
        _ => format!("{} {unit}", number(ln)),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn quantities_read_well_at_every_size() {
        let numbers = [(0.0, "0"), (7.4, "7"), (1514.0, "1,510"), (9.999e11, "1.00e12")];
        for (value, text) in numbers {
            assert_eq!(number(f64::ln(value)), text);
        }
        assert_eq!(number(1000.5 * LN_10), "3.16e1000");
        let times = [
            (0.0, "0.01 ms"),
            (0.0031, "3.1 ms"),
            (0.4, "400 ms"),
            (1.5, "1.5 seconds"),
            (90.0, "90 seconds"),
            (2400.0, "40 minutes"),
            (1e20, "3.17e12 years"),
        ];
        for (seconds, text) in times {
            assert_eq!(duration(f64::ln(seconds)), text);
        }
    }
}
