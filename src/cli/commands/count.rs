use std::io::{IsTerminal, stdout};

use clap::Args;
use serde_json::json;
use wantam::BigUint;
use wantam::families::Having;
use wantam::search::{Cluster, Modulus, Run};
use wantam::text::{InputError, harmless};

use crate::exit::Outcome;
use crate::histogram;
use crate::subject::{Problem, Subject};

/// Print the exact number of answers
#[derive(Args)]
#[command(after_help = "Example:\n  wantam count tilings 6x8 --pieces L3")]
pub(crate) struct Count {
    /// Print {"count": "…"}
    #[arg(long, global = true)]
    json: bool,

    /// Print the count modulo M, which is from 2 to 2^63
    #[arg(long = "mod", global = true, value_name = "M", allow_hyphen_values = true)]
    modulus: Option<Modulus>,

    /// A count for each value of size, cost, pieces (which were used), holes (which cells), or a piece or item (its copies)
    #[arg(long, global = true, value_name = "WHAT")]
    by: Option<String>,

    /// Keep only the rows of --by whose count is N, or in LO..HI
    #[arg(long, global = true, value_name = "N", allow_hyphen_values = true)]
    having: Option<Having>,

    /// Stop at K, if there are that many
    #[arg(long, global = true, value_name = "K", allow_hyphen_values = true)]
    limit: Option<BigUint>,

    /// Count again by another route, modulo a random prime, and compare
    #[arg(long, global = true)]
    verify: bool,

    /// Make one count with all the ranks of mpirun or srun (needs the Cargo feature mpi)
    #[arg(long, global = true)]
    pub mpi: bool,

    #[command(flatten)]
    subject: Subject,
}

impl Count {
    pub fn run(self, cluster: Option<&Cluster>) -> Outcome {
        let (shard, limit) = (self.subject.long.shard, &self.limit);
        let flags = [
            ("--by", self.by.is_some()),
            ("--limit", limit.is_some()),
            ("--shard", shard.is_some()),
        ];
        if let [(one, _), (other, _), ..] = Vec::from_iter(flags.iter().filter(|flag| flag.1))[..] {
            return Err(InputError::new(format!("{one} cannot be used with {other}")).into());
        }
        if let Some((other, _)) = flags[1..].iter().find(|flag| flag.1 && self.mpi) {
            return Err(InputError::new(format!("--mpi cannot be used with {other}")).into());
        }
        if self.having.is_some() && (self.by.is_none() || self.modulus.is_some()) {
            return Err(
                InputError::new("--having needs --by, and cannot be used with --mod").into()
            );
        }
        self.subject.print_each(true, |problem @ Problem { family, .. }, run| {
            let run = self.modulus.into_iter().fold(run.clone(), Run::modulo);
            let run = cluster.into_iter().fold(run, Run::across);
            let run = &if self.verify { run.verify() } else { run };
            if let Some(shard) = shard {
                return Ok(family
                    .count_shard(run, shard)?
                    .titled(self.subject.title())
                    .to_string());
            }
            Ok(match (&self.by, &self.having, limit) {
                (Some(what), None, _) => self.table(&problem, &family.count_by(run, what)?),
                (Some(what), Some(having), _) => {
                    self.table(&problem, &family.count_by_having(run, what, having)?)
                }
                (_, _, Some(limit)) => count_line(&family.count_up_to(run, limit)?, self.json),
                _ => count_line(&family.count(run)?, self.json),
            })
        })
    }

    fn table(&self, problem: &Problem, rows: &[(String, BigUint)]) -> String {
        let line = |(by, count): &(String, BigUint)| match self.json {
            true => json!({ "by": by, "count": count.to_string() }).to_string(),
            false => format!("{} {count}", harmless(by)),
        };
        // A launcher gives its ranks a terminal, wherever its own output goes.
        let is_drawn = stdout().is_terminal() && !self.mpi && !self.json && self.modulus.is_none();
        let lines = if is_drawn { histogram::draw(rows) } else { rows.iter().map(line).collect() };
        Vec::from_iter(problem.heading(self.json).into_iter().chain(lines)).join("\n")
    }
}

pub(super) fn count_line(count: &BigUint, json: bool) -> String {
    match json {
        true => json!({ "count": count.to_string() }).to_string(),
        false => count.to_string(),
    }
}
