//! The verbs that print answers: `find`, `list` and `sample`.

use std::hash::{BuildHasher, RandomState};
use std::ops::ControlFlow;

use clap::Args;
use num_bigint::BigUint;

use crate::cli::exit::{Done, Outcome, say};
use crate::cli::families::Subject;
use crate::cli::output::{OutputFlags, Printer};
use crate::families::{Solver, Visit, within};
use crate::search::run::wire::{ReadWire, WriteWire};
use crate::search::run::{Fingerprint, Slot};
use crate::search::{Random, Run, Stop};

/// Print one answer
#[derive(Args)]
#[command(after_help = "Example:\n  wantam find tilings 6x10 --pieces pentominoes --once")]
pub(in crate::cli) struct Find {
    #[command(flatten)]
    output: OutputFlags,

    #[command(flatten)]
    subject: Subject,
}

/// Print every answer
#[derive(Args)]
#[command(after_help = "Example:\n  wantam list combinations 5 3 --limit 4")]
pub(in crate::cli) struct List {
    /// Stop after N answers
    #[arg(long, global = true, value_name = "N")]
    limit: Option<u64>,

    /// Leave out the first N answers
    #[arg(long, global = true, value_name = "N", default_value = "0")]
    skip: BigUint,

    #[command(flatten)]
    output: OutputFlags,

    #[command(flatten)]
    subject: Subject,
}

/// Print independent, exactly uniform answers
#[derive(Args)]
#[command(after_help = "Example:\n  wantam sample tilings 12x12 --pieces domino -n 3 --seed 1")]
pub(in crate::cli) struct Sample {
    /// How many answers to draw
    #[arg(short = 'n', global = true, value_name = "K", default_value_t = 1)]
    draws: u64,

    /// Draw the same answers again [default: a fresh seed, which --stats shows]
    #[arg(long, global = true, value_name = "S")]
    seed: Option<u64>,

    #[command(flatten)]
    output: OutputFlags,

    #[command(flatten)]
    subject: Subject,
}

impl Find {
    pub fn run(self) -> Outcome {
        print_some(&self.subject, &self.output, |family, run, visit| family.find_answer(run, visit))
    }
}

impl Sample {
    pub fn run(self) -> Outcome {
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(0));
        if self.draws == 0 {
            return self.subject.perform(|_, _| Ok(Done::Success));
        }
        print_some(&self.subject, &self.output, |family, run, visit| {
            run.meter().note("seed", seed);
            family.sample_answers(run, self.draws, &mut Random::new(seed), visit)
        })
    }
}

impl List {
    pub fn run(self) -> Outcome {
        // The order of a list may differ between engines and versions.
        let order = format!("{:?} {}", self.subject.flags.engine(), env!("CARGO_PKG_VERSION"));
        let task = |problem: Fingerprint| {
            problem.text(&order).text(&self.skip.to_string()).numbers(self.limit)
        };
        self.subject.perform_long(task, |family, run| {
            let mut printer = Printer::new(&self.output);
            let job = || Fingerprint::new("list");
            // A count within the list would save its own state over the list's.
            let unsaved = &run.unsaved();
            let listed = run.resumable(job, |slot| {
                self.list(family, unsaved, slot, &mut printer).map(Into::into)
            });
            printer.finish()?;
            listed?;
            Ok(Done::Success)
        })
    }

    /// A checkpoint holds the number of answers that have been written out; so does the result.
    fn list(
        &self,
        family: &dyn Solver,
        run: &Run,
        slot: &Slot,
        printer: &mut Printer,
    ) -> Result<u64, Stop> {
        let mut printed = slot.load(|input| input.read_number())?.unwrap_or(0);
        if printed > 0 {
            say(&format!("wantam: going on after the first {printed} answers"));
        }
        let skip = &(&self.skip + printed);
        let limit = self.limit.map_or(u128::MAX, |limit| limit.saturating_sub(printed).into());
        let shard = self.subject.long.shard;
        let in_bulk = printer.is_plain() && shard.is_none() && !slot.is_kept() && limit > 0;
        if in_bulk && family.write_in_bulk(run, skip, self.limit, &mut |text| printer.text(text))? {
            return Ok(0);
        }
        let save = |printer: &mut Printer, printed: u64| match printer.flush() {
            ControlFlow::Continue(()) => slot.save(|out| out.write_number(printed)),
            ControlFlow::Break(()) => Ok(()),
        };
        let mut saved = Ok(());
        let print: Visit = &mut |answer| {
            printer.answer(answer)?;
            printed += 1;
            if printed % 256 == 0 && slot.is_due() {
                saved = save(printer, printed).and_then(|()| run.check());
            }
            if saved.is_ok() { ControlFlow::Continue(()) } else { ControlFlow::Break(()) }
        };
        let listed = match shard {
            Some(shard) => within(skip, limit, print, |visit| family.list_shard(run, shard, visit)),
            None => {
                within(&BigUint::ZERO, limit, print, |visit| family.list_from(run, skip, visit))
            }
        };
        if listed.is_err() && slot.is_kept() {
            save(printer, printed)?;
        }
        listed.and(saved).map(|()| printed)
    }
}

/// Prints what `search` visits, and ends with status 1 if that is nothing.
fn print_some(
    subject: &Subject,
    output: &OutputFlags,
    search: impl FnOnce(&dyn Solver, &Run, Visit) -> Result<(), Stop>,
) -> Outcome {
    let mut found = false;
    subject.perform(|family, run| {
        let mut printer = Printer::new(output);
        let searched = search(family, run, &mut |answer| {
            found = true;
            printer.answer(answer)
        });
        printer.finish()?;
        Ok(searched?)
    })?;
    if !found {
        say("wantam: there is no answer");
    }
    Ok(if found { Done::Success } else { Done::Negative })
}
