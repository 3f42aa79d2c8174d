use std::time::Duration;

use clap::Args;

use crate::exit::Outcome;
use crate::subject::Subject;
use wantam::search::Probing;
use wantam::text::parse_time;

/// Predict the answers, nodes and time of a search, without running it
#[derive(Args)]
#[command(after_help = "Example:\n  wantam estimate tilings 12x12 --pieces tetrominoes")]
pub(crate) struct Estimate {
    /// The time to spend on the estimate, such as 0.5, 200ms, 10s or 2m
    #[arg(long, global = true, value_name = "TIME", default_value = "1s", value_parser = parse_budget)]
    budget: Duration,

    /// Seeds the probes
    #[arg(long, global = true, value_name = "S", default_value_t = 0)]
    seed: u64,

    /// Use Knuth's plain random probes, for comparison
    #[arg(long, global = true)]
    knuth: bool,

    /// Print one JSON object; each figure is {"value", "low", "high", "exact"}
    #[arg(long, global = true)]
    json: bool,

    #[command(flatten)]
    subject: Subject,
}

impl Estimate {
    pub fn run(self) -> Outcome {
        let probing = Probing::new(self.budget).seed(self.seed);
        let probing = if self.knuth { probing.knuth() } else { probing };
        self.subject.print_each(false, |problem, run| {
            let found = problem.family.estimate_by(run, probing)?;
            let heading = problem.heading(false).map(|line| line + "\n").unwrap_or_default();
            Ok(if self.json { found.json() } else { format!("{heading}{found}") })
        })
    }
}

fn parse_budget(text: &str) -> Result<Duration, &'static str> {
    parse_time(text, 1e-3..=86_400.0)
        .ok_or("expected a time from 1ms to 24h, such as 0.5, 200ms or 2m")
}
