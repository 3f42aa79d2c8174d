//! A family's count for every n, and the recurrence of a strip.

mod forecast;
mod long;
mod outline;
mod range;
mod size;
mod strips;
mod template;
#[cfg(test)]
mod tests;

use std::fmt;

use num_bigint::BigUint;
use serde::Serialize;

pub(super) use long::LongStrip;
pub use range::TermRange;

use super::{Arguments, Family};
use crate::cover::Engine;
use crate::search::run::Instant;
use crate::search::{Recurrence, Run, Stop};
use crate::text::figures::duration;
use crate::text::{InputError, to_json};
use forecast::Forecast;
use strips::StripTerms;
use template::Template;

/// For arguments in which a size is `n`, `2n+1` or the like.
impl Arguments {
    /// Whether any size is such.
    pub fn depends_on_n(&self) -> bool {
        Template::new(self).is_ok()
    }

    /// The count for each n of `range`, modulo the run's modulus if it has one. Each is made when it
    /// is asked for. All the lengths of a strip come from one sweep.
    ///
    /// ```
    /// use wantam::{families::Arguments, search::Run};
    ///
    /// let queens = Arguments::new("queens").with("n", "n");
    /// let terms = queens.terms("4..6".parse()?, &Run::new())?;
    /// let lines: Vec<String> = terms.map(|term| term.unwrap().to_string()).collect();
    /// assert_eq!(lines, ["4 2", "5 10", "6 4"]);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn terms(&self, range: TermRange, run: &Run) -> Result<Terms, InputError> {
        let template = Template::new(self)?;
        let is_free = run.takes_shortcuts() && run.forced_engine() == Engine::Auto;
        let strip = (is_free && !run.must_verify()).then(|| StripTerms::new(&template));
        let strip = strip.transpose()?.and_then(Result::ok);
        let run = run.declining_to_save().counting();
        let warnings = strip.iter().flat_map(|strip| &strip.warnings).map(warning).collect();
        let (left, forecast) = (Some(range), Forecast::default());
        Ok(Terms { template, left, strip, forecast, warnings, remarks: None, run })
    }

    /// A strip's shortest linear recurrence. Anything else is [refused](Stop::Refused), with the reason.
    ///
    /// ```
    /// use wantam::{families::Arguments, search::Run};
    ///
    /// let strip = Arguments::new("tilings").with("board", "2xn").with("pieces", "domino");
    /// let recurrence = strip.recurrence(&Run::new())?;
    /// assert_eq!(recurrence.generating_function(), "1 / (1 - x - x^2)");
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    pub fn recurrence(&self, run: &Run) -> Result<Recurrence, Stop> {
        let refused = |error: InputError| Stop::Refused(format!("{error:#}"));
        let unproven = |why| Stop::Refused(format!("no recurrence is proven for `{self}`: {why}"));
        let template = Template::new(self).map_err(refused)?;
        let strip = StripTerms::new(&template).map_err(refused)?.map_err(unproven)?;
        strip.warnings.iter().for_each(|it| run.meter().remark(warning(it)));
        strip.recurrence(&template, &run.declining_to_save().exactly())?.map_err(unproven)
    }
}

fn warning(error: &InputError) -> String {
    format!("warning: {error}")
}

/// One count of a sequence. It displays as a line of an OEIS b-file, without the newline.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Term {
    /// Its place in the sequence.
    pub n: u64,
    /// The number of answers at that n.
    pub count: BigUint,
}

impl Term {
    /// Such as `{"n":4,"count":"5"}`. Past 2^53, where many readers would round it, n is a string too.
    pub fn json(&self) -> String {
        #[derive(Serialize)]
        struct Json {
            n: serde_json::Value,
            count: String,
        }
        let n = if self.n > 1 << 53 { self.n.to_string().into() } else { self.n.into() };
        to_json(&Json { n, count: self.count.to_string() })
    }
}

impl fmt::Display for Term {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.n, self.count)
    }
}

/// The terms of [`Arguments::terms`], in order. It ends after an error; arguments that are wrong at
/// some n are [refused](Stop::Refused) there. The run is left the remarks that fit every term.
pub struct Terms {
    template: Template,
    left: Option<TermRange>,
    strip: Option<StripTerms>,
    forecast: Forecast,
    warnings: Vec<String>,
    /// Those that every term so far has made.
    remarks: Option<Vec<String>>,
    run: Run,
}

impl Terms {
    /// Such as "n = 17 should take about 40 seconds", if the terms so far suggest more than a second.
    pub fn forecast(&self) -> Option<String> {
        let seconds = self.forecast.seconds().filter(|&seconds| seconds >= 1.0)?;
        let is_swept = self.strip.as_ref().is_some_and(StripTerms::is_swept);
        let n = self.left.filter(|_| !is_swept)?.first;
        Some(format!("n = {n} should take about {}", duration(seconds.ln())))
    }

    fn count(&mut self, left: TermRange) -> Result<BigUint, Stop> {
        let (run, n) = (&self.run, left.first);
        if let Some(strip) = &mut self.strip
            && let Some(count) = strip.count(left, run)?
        {
            return Ok(count);
        }
        let family = self.template.read(n)?;
        for warning in family.warnings().iter().map(warning) {
            if !self.warnings.contains(&warning) {
                self.warnings.push(warning);
            }
        }
        let (start, nodes) = (Instant::now(), run.nodes());
        let count = family.count(run)?;
        self.forecast.record(start.elapsed().as_secs_f64(), count.bits() == 0);
        if let Some(strip) = &mut self.strip {
            strip.dearest = strip.dearest.max(run.nodes() - nodes);
        }
        Ok(count)
    }
}

impl Iterator for Terms {
    type Item = Result<Term, Stop>;

    fn next(&mut self) -> Option<Self::Item> {
        let left @ TermRange { first: n, last } = self.left.take()?;
        let mut earlier = self.run.take_remarks();
        earlier.retain(|remark| !self.remarks.iter().flatten().any(|own| own == remark));
        self.run.meter().set_fraction(0.0);
        let count = self.count(left);
        let (own, meter) = (self.run.take_remarks(), self.run.meter());
        let common = self.remarks.get_or_insert_with(|| own.clone());
        common.retain(|remark| own.contains(remark));
        earlier
            .iter()
            .chain(&self.warnings)
            .chain(&*common)
            .for_each(|remark| meter.remark(remark));
        self.left = (count.is_ok() && n < last).then_some(TermRange { first: n + 1, last });
        Some(count.map(|count| Term { n, count }))
    }
}
