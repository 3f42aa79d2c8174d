//! The interval that the spread of independent probes gives.

use super::Figure;

/// The mean of unbiased probes, each given as its size and its logarithm.
///
/// A probe's variance is taken to fall in proportion to its size. Probes are skewed: most fall
/// short, and a few are far over. So the interval is symmetric in logarithms, and its upper end
/// also allows for the long tail that a log-normal law with the same spread would have.
pub(crate) fn mean(probes: impl Iterator<Item = (usize, f64)>) -> Figure {
    let probes: Vec<(f64, f64)> = probes.map(|(size, ln)| (size as f64, ln)).collect();
    let largest = probes.iter().map(|&(_, ln)| ln).fold(f64::NEG_INFINITY, f64::max);
    if largest == f64::NEG_INFINITY {
        return Figure::at_least(0.0);
    }
    let scaled: Vec<_> = probes.iter().map(|&(size, ln)| (size, (ln - largest).exp())).collect();
    let (mean, variance) = moments(&scaled);
    let ln_value = largest + mean.ln();
    let count = probes.len() as f64;
    if probes.len() < 3 {
        return Figure::from_logarithms(ln_value, ln_value - 3.0, ln_value + 5.0);
    }
    let t = student(count - 1.0);
    // A little more, for the rare large subtrees that no probe met.
    let reach = 1.25 * t * (variance / count).sqrt() / mean + 1e-9;
    let mut ln_high = ln_value + reach;
    if probes.iter().all(|&(_, ln)| ln.is_finite()) {
        let (centre, spread) = moments(&probes);
        let error = (spread / count + spread * spread / (2.0 * count - 2.0)).sqrt();
        ln_high = ln_high.max(centre + spread / 2.0 + t * error);
    }
    Figure::from_logarithms(ln_value, ln_value - reach, ln_high)
}

/// The weighted mean, and the variance of a value of average weight.
fn moments(values: &[(f64, f64)]) -> (f64, f64) {
    let (count, total) = (values.len() as f64, values.iter().map(|value| value.0).sum::<f64>());
    let mean = values.iter().map(|(weight, value)| weight * value).sum::<f64>() / total;
    let squares = values.iter().map(|(weight, value)| weight * (value - mean).powi(2));
    (mean, squares.sum::<f64>() / total * count / (count - 1.0).max(1.0))
}

/// The 97.5th percentile of Student's t, within 2% from two degrees of freedom on.
fn student(freedom: f64) -> f64 {
    1.96 + 2.37 / freedom + 2.82 / freedom.powi(2) + 3.5 / freedom.powi(3)
}
