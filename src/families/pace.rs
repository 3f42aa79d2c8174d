use crate::search::{Run, Stop};

/// Counts a loop's nodes locally and hands them to [`Run::spend`] in batches.
pub(super) struct Pace<'a> {
    run: &'a Run,
    unspent: u64,
}

impl<'a> Pace<'a> {
    const BATCH: u64 = 4096;

    pub fn new(run: &'a Run) -> Self {
        Self { run, unspent: 0 }
    }

    #[inline]
    pub fn spend(&mut self, nodes: usize) -> Result<(), Stop> {
        self.unspent += nodes as u64;
        if self.unspent < Self::BATCH {
            return Ok(());
        }
        self.run.spend(std::mem::take(&mut self.unspent))
    }
}

impl Drop for Pace<'_> {
    fn drop(&mut self) {
        // The loop is over, so a spent budget has nothing left to stop.
        let _ = self.run.spend(self.unspent);
    }
}
