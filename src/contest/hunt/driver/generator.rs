//! A hunt over the inputs that the user's own generator prints.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::time::Instant;

use super::{Driver, Finding, Minimality, Origin, Pass};
use crate::contest::hunt::format::Format;
use crate::contest::hunt::parallel::{self, IsWanted};
use crate::contest::hunt::process::Ending;
use crate::contest::hunt::program::Program;
use crate::contest::hunt::trial::{Timing, with_stderr};
use crate::contest::hunt::{Stage, excerpt};
use crate::search::Stop;

/// The further seeds that a generator is given after a failure, in the hope of a shorter one.
const SEEDS_TO_SHORTEN: u64 = 100;

impl Driver<'_> {
    /// Returns the generator's own seed for job `number`, and its output; `None` if abandoned.
    fn generate(
        &self,
        generator: &Program,
        number: u64,
        is_wanted: IsWanted,
    ) -> Result<Option<(u64, Vec<u8>)>, Stop> {
        // Generators often read their seed into an int.
        let seed =
            self.setup.hunt.seed.wrapping_mul(1_000_000).wrapping_add(number + 1) % (1 << 31);
        let (word, jury) = (seed.to_string(), self.tester.jury);
        let (runner, limits) = (jury.runner, jury.helper_limits());
        let ran = match generator.filled("{seed}", &word) {
            Some(filled) => runner.run(&filled, &[], &[], limits, is_wanted)?,
            None => runner.run(generator, &[word.as_ref()], &[], limits, is_wanted)?,
        };
        match ran.ending {
            Ending::Exited(0) => {
                // Nobody can type an input whose last line does not end.
                let end =
                    if ran.stdout.last().is_some_and(|&last| last != b'\n') { "\n" } else { "" };
                Ok(Some((seed, [&ran.stdout, end.as_bytes()].concat())))
            }
            Ending::Abandoned => Ok(None),
            ending => Err(Stop::Refused(with_stderr(
                format!("the generator {} on seed {seed}", ending.describe()),
                &ran.stderr,
            ))),
        }
    }

    /// With a spec too, a failure is shrunk. Without one, no change is known to keep it valid.
    pub(super) fn with_generator(
        &self,
        generator: &Program,
        format: Option<&Format>,
    ) -> Result<Finding, Stop> {
        let (threads, [tried, longest]) =
            (self.run.thread_count(), [(); 2].map(|()| AtomicU64::new(0)));
        let attempt = |number: u64, shorter_than: usize, is_wanted: IsWanted| {
            let generated = self.generate(generator, number, is_wanted)?;
            let Some((seed, input)) = generated.filter(|(_, input)| input.len() < shorter_than)
            else {
                return Ok(None);
            };
            longest.fetch_max(input.len() as u64, Relaxed);
            Ok(self
                .tester
                .trial(input, Timing::STRICT, is_wanted)?
                .failure()
                .map(|failure| (number, seed, failure)))
        };
        let found =
            parallel::find_first(threads, &mut self.within_budget(0..), &|number, is_wanted| {
                (self.notify)(Stage::Trying { cases: tried.fetch_add(1, Relaxed) });
                attempt(number, usize::MAX, is_wanted)
            })?;
        let Some((_, (mut number, mut seed, mut failure))) = found else {
            let (sampled, longest) = (tried.load(Relaxed), longest.load(Relaxed));
            return Ok(Finding::Pass(Pass {
                sampled,
                longest,
                origin: Origin::Generator,
                ..Pass::default()
            }));
        };
        // A spec with hidden values cannot read what it has not made.
        let is_readable = |format: &&Format| {
            !format.spec.may_repeat || split(format, &failure.input, seed).is_ok()
        };
        if let Some(format) = format.filter(is_readable) {
            return self.minimise(format, 0, split(format, &failure.input, seed)?, failure);
        }
        let (deadline, last) = (self.shrinking_deadline(), number + SEEDS_TO_SHORTEN);
        loop {
            let (mut later, length) = (
                (number + 1..=last).take_while(|_| Instant::now() < deadline),
                failure.input.len(),
            );
            match parallel::find_first(threads, &mut later, &|number, is_wanted| {
                attempt(number, length, is_wanted)
            }) {
                Ok(Some((_, shorter))) => (number, seed, failure) = shorter,
                Ok(None) | Err(Stop::Refused(_)) => {
                    return self.conclude(failure, 1, Minimality::Generated(seed));
                }
                Err(stop) => return Err(stop),
            }
        }
    }
}

/// The cases of a generator's output.
fn split(format: &Format, input: &[u8], seed: u64) -> Result<Vec<String>, Stop> {
    let (spec, text) = (format.spec, String::from_utf8_lossy(input));
    format.unpack(&text).map_err(|step| {
        let cause = format!("the generator's input for seed {seed}");
        let error = match step {
            Some(step) => spec.error(&step.at, format!("{cause} does not fit this")),
            None => spec.source.error(format!("{cause} goes on past the end")),
        };
        Stop::Refused(format!("{error:#}\nthe input:\n{}", excerpt::block(input).trim_end()))
    })
}
