use super::{Run, Stop};

/// Counts a loop's nodes locally and hands them to [`Run::spend`] in batches.
#[derive(Clone)]
pub(crate) struct Pace<'a> {
    run: &'a Run,
    unspent: u64,
    answers: u64,
}

impl<'a> Pace<'a> {
    const BATCH: u64 = 4096;

    pub fn new(run: &'a Run) -> Self {
        Self { run, unspent: 0, answers: 0 }
    }

    #[inline]
    pub fn spend(&mut self, nodes: usize) -> Result<(), Stop> {
        self.unspent += nodes as u64;
        if self.unspent < Self::BATCH {
            return Ok(());
        }
        self.report()
    }

    /// Spends the nodes that led to one more answer.
    #[inline]
    pub fn answer(&mut self, nodes: usize) -> Result<(), Stop> {
        self.answers += 1;
        self.spend(nodes)
    }

    fn report(&mut self) -> Result<(), Stop> {
        self.run.meter().add_answers(std::mem::take(&mut self.answers));
        self.run.spend(std::mem::take(&mut self.unspent))
    }
}

impl Drop for Pace<'_> {
    fn drop(&mut self) {
        // The loop is over, so a spent budget has nothing left to stop.
        let _ = self.report();
    }
}
