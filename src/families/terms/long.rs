//! A strip that is too long to be laid out. It can only be counted, and only modulo M.

use std::convert::Infallible;

use super::outline::Outline;
use super::range::MAX_N;
use crate::cover::strip::{Lengths, MAX_SECTION, Strip};
use crate::families::arguments::Read;
use crate::families::{Arguments, Describe, Job, Value};
use crate::search::run::{Fingerprint, Part, Shard};
use crate::search::{Order, Run, Stop, Textbook};
use crate::text::InputError;

/// The most nodes of a transfer matrix whose recurrence is sought.
pub(super) const MAX_NODES: u64 = 1 << 24;

#[derive(Clone)]
pub(in crate::families) struct LongStrip {
    strip: Strip,
    length: u64,
    /// The limit that it is past.
    excess: String,
    warnings: Vec<InputError>,
}

impl LongStrip {
    /// `None` unless the arguments are those of a strip that its family would refuse for its length.
    pub fn read(arguments: &Arguments) -> Option<Read> {
        let outline = Outline::of(arguments)?;
        let number = |side: &str| {
            let is_number = !side.is_empty() && side.bytes().all(|byte| byte.is_ascii_digit());
            is_number.then(|| side.parse().unwrap_or(u64::MAX))
        };
        let sides: Vec<u64> =
            outline.sides.iter().map(|side| number(side.trim())).collect::<Option<_>>()?;
        let axis = (0..sides.len()).max_by_key(|&axis| sides[axis])?;
        let others = sides.iter().enumerate().filter(|&(at, _)| at != axis);
        let section = others.fold(1, |all, (_, side)| side.saturating_mul(all));
        let (length, (most, cells)) = (sides[axis], outline.limit());
        if section.saturating_mul(length) <= most || section > MAX_SECTION as u64 {
            return None;
        }
        let excess = format!("{}: the strip is past the limit of {most} {cells}", outline.typed);
        Some(outline.strip(axis).and_then(|reading| match reading {
            _ if length > MAX_N => Err(InputError::new(format!(
                "{excess}, and even with --mod it may be at most 10^18 long"
            ))),
            Err(why) => Err(InputError::new(format!("{excess}, and --mod cannot help: {why}"))),
            Ok((strip, warnings)) => Ok(Box::new(Self { strip, length, excess, warnings }) as _),
        }))
    }

    fn refusal(&self) -> Stop {
        Stop::Refused(format!(
            "{}, so it can only be counted modulo M, with count --mod M",
            self.excess
        ))
    }
}

impl Describe for LongStrip {
    type Answer = Infallible;

    fn describe(&self, job: Job<Infallible>) -> Result<(), Stop> {
        let run = job.run;
        if run.must_verify() {
            let cause = "so there is no second way to count it, and --verify cannot be used";
            return Err(Stop::Refused(format!("{}, {cause}", self.excess)));
        }
        job.remark_on_the_engine();
        let job = job.counted_by(|shard| {
            let Some(modulus) = run.modulus() else { return Ok(None) };
            let count = || {
                let transfer = self.strip.transfer(MAX_NODES, run)?;
                Lengths::new(transfer, Some(modulus)).count(self.length, run)
            };
            Part::left_to_the_first(shard.unwrap_or(Shard::WHOLE), run, count).map(Some)
        })?;
        if job.is_done() { Ok(()) } else { Err(self.refusal()) }
    }

    fn fingerprint(&self) -> Fingerprint {
        self.strip.fingerprint().number(self.length)
    }

    fn tree(&self, _: Order, _: &Run) -> Textbook<'_> {
        Err(self.refusal())
    }

    fn write_text(&self, answer: &Infallible, _: &mut Vec<u8>) {
        match *answer {}
    }

    fn value(&self, answer: &Infallible) -> Value {
        match *answer {}
    }

    fn input_warnings(&self) -> &[InputError] {
        &self.warnings
    }
}
