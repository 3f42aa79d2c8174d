use std::io::Write;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use num_bigint::BigUint;

use crate::cli::exit::{Done, Failure, Outcome};
use crate::cli::families::Subject;
use crate::cli::run_flags::{ShardFlag, parse_seconds};
use crate::cli::shard_file::ShardResult;
use crate::cli::signals;
use crate::families::{Solver, verified_count};
use crate::search::Run;
use crate::search::run::Fingerprint;

/// Print the exact number of answers
#[derive(Args)]
#[command(after_help = "Example:\n  wantam count tilings 6x8 --pieces L3")]
pub(in crate::cli) struct Count {
    /// Print {"count": "…"}
    #[arg(long, global = true)]
    json: bool,

    /// Count again by another route, modulo a random prime, and compare
    #[arg(long, global = true, conflicts_with = "shard")]
    verify: bool,

    #[command(flatten)]
    long: LongRunFlags,

    #[command(flatten)]
    shard: ShardFlag,

    #[command(flatten)]
    subject: Subject,
}

#[derive(Args)]
#[command(next_help_heading = "Long runs")]
struct LongRunFlags {
    /// Save progress to FILE, and resume from it
    #[arg(long, global = true, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// Seconds between saves [default: 60, or 50 times the last save if that is longer]
    #[arg(long, global = true, value_name = "SECONDS", value_parser = parse_seconds)]
    checkpoint_every: Option<Duration>,

    /// Let a sweep that outgrows its memory spill into DIR
    #[arg(long, global = true, value_name = "DIR")]
    scratch: Option<PathBuf>,
}

impl Count {
    pub fn run(self) -> Outcome {
        let Some(shard) = self.shard.shard else {
            let count = self.perform(|family, run| {
                let (job, verify) = (|| family.fingerprint().text("count"), self.verify);
                if verify {
                    verified_count(family, run)
                } else {
                    run.resumable(job, |_| family.count_answers(run))
                }
            })?;
            return print_count(&count, self.json);
        };
        let result = self.perform(|family, run| {
            Ok(ShardResult::new(&family.fingerprint(), shard, family.count_shard(run, shard)?))
        })?;
        writeln!(std::io::stdout(), "{}", result.line())?;
        Ok(Done::Success)
    }

    /// Does `count` with the scratch folder and the checkpoint.
    fn perform<T>(
        &self,
        count: impl FnOnce(&dyn Solver, &Run) -> Result<T, crate::search::Stop>,
    ) -> Result<T, Failure> {
        let LongRunFlags { checkpoint, checkpoint_every, scratch } = &self.long;
        if checkpoint.is_none() && checkpoint_every.is_some() {
            return Err(
                crate::text::InputError::new("--checkpoint-every needs --checkpoint").into()
            );
        }
        self.subject.perform(|family, run| {
            let mut run = run.clone();
            if let Some(folder) = scratch {
                run = run.scratch(folder)?;
            }
            if let Some(path) = checkpoint {
                run = run.checkpoint(path, &self.identity(family), *checkpoint_every)?;
                signals::cancel_first(&run.canceller());
            }
            let result = count(family, &run)?;
            // The result is worth more than the file.
            if let Err(stop) = run.close_checkpoint() {
                run.meter().remark(stop.to_string());
            }
            Ok(result)
        })
    }

    fn identity(&self, family: &dyn Solver) -> Fingerprint {
        let shard =
            self.shard.shard.iter().flat_map(|shard| [shard.index.into(), shard.count.into()]);
        family.fingerprint().numbers(shard)
    }
}

pub(super) fn print_count(count: &BigUint, json: bool) -> Outcome {
    let line = if json { format!(r#"{{"count":"{count}"}}"#) } else { count.to_string() };
    writeln!(std::io::stdout(), "{line}")?;
    Ok(Done::Success)
}
