//! The flags that let a run be resumed, spill to disk, or be one shard of many.

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;

use super::exit::Failure;
use super::quantities::parse_time;
use super::signals;
use crate::search::Run;
use crate::search::run::{Fingerprint, Shard};
use crate::text::InputError;

#[derive(Args)]
#[command(next_help_heading = "Long runs of count and list")]
pub(super) struct LongRunFlags {
    /// Save progress to FILE, and resume from it
    #[arg(long, global = true, value_name = "FILE")]
    checkpoint: Option<PathBuf>,

    /// The time between saves [default: 60s, or 50 times the last save if that is longer]
    #[arg(long, global = true, value_name = "TIME", value_parser = parse_interval)]
    checkpoint_every: Option<Duration>,

    /// Let a sweep's count that outgrows its memory spill into DIR
    #[arg(long, global = true, value_name = "DIR")]
    scratch: Option<PathBuf>,

    /// Do only part I of N, counted from 0
    #[arg(long, global = true, value_name = "I/N", value_parser = parse_shard)]
    pub shard: Option<Shard>,
}

impl LongRunFlags {
    /// Does `work` with the scratch folder, and with a checkpoint that belongs to `task`.
    pub fn perform<T>(
        &self,
        run: &Run,
        task: impl FnOnce() -> Fingerprint,
        work: impl FnOnce(&Run) -> Result<T, Failure>,
    ) -> Result<T, Failure> {
        let mut run = run.clone();
        if let Some(folder) = &self.scratch {
            run = run.scratch(folder)?;
        }
        if let Some(path) = &self.checkpoint {
            let shard =
                self.shard.iter().flat_map(|shard| [shard.index.into(), shard.count.into()]);
            run = run.checkpoint(path, &task().numbers(shard), self.checkpoint_every)?;
            signals::cancel_first(&run.canceller());
        } else if self.checkpoint_every.is_some() {
            return Err(InputError::new("--checkpoint-every needs --checkpoint").into());
        }
        let result = work(&run)?;
        // The result is worth more than the file.
        if let Err(stop) = run.close_checkpoint() {
            run.meter().remark(stop.to_string());
        }
        Ok(result)
    }

    /// For the verbs that neither divide nor save. Going without a checkpoint changes no result.
    pub fn decline(&self, run: &Run) -> Result<(), InputError> {
        if self.shard.is_some() {
            return Err(InputError::new("only count and list can be cut into shards"));
        }
        if self.checkpoint.is_some() {
            run.meter().remark("no checkpoint was kept: only count and list save their progress");
        }
        Ok(())
    }
}

fn parse_shard(text: &str) -> Result<Shard, String> {
    const MOST: u32 = 1_000_000;
    let numbers =
        text.split_once('/').map(|(index, count)| (index.trim().parse(), count.trim().parse()));
    match numbers {
        Some((Ok(_), Ok(count))) if count > MOST => Err(format!("past the limit of {MOST} shards")),
        Some((Ok(index), Ok(count))) if index < count => Ok(Shard { index, count }),
        Some((Ok(_), Ok(_))) => Err("shards count from 0, so I must be less than N".into()),
        _ => Err("expected I/N, such as 0/8".into()),
    }
}

fn parse_interval(text: &str) -> Result<Duration, &'static str> {
    parse_time(text, ..).ok_or("expected a time, such as 30, 0.5 or 10m")
}
