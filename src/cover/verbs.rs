//! The public verbs of a [`Cover`].

use std::ops::ControlFlow;

use num_bigint::BigUint;

use super::{Cover, Engine};
use crate::search::{Random, Run, Stop};

/// An answer is the numbers of its options, in increasing order.
impl Cover {
    /// The exact number of answers.
    pub fn count(&self, run: &Run) -> Result<BigUint, Stop> {
        super::count(self, Engine::Auto, run)
    }

    /// The first answer that [`Self::list`] would give, if there is one.
    pub fn find(&self, run: &Run) -> Result<Option<Vec<usize>>, Stop> {
        let mut found = None;
        self.list(run, |answer| {
            found = Some(answer.to_vec());
            ControlFlow::Break(())
        })?;
        Ok(found)
    }

    /// Visits every answer once, until `visit` breaks. The order does not depend on the threads.
    pub fn list(
        &self,
        run: &Run,
        visit: impl FnMut(&[usize]) -> ControlFlow<()> + Send,
    ) -> Result<(), Stop> {
        super::list(self, Engine::Auto, run, &mut in_order(visit))
    }

    /// Visits `draws` independent, exactly uniform answers, or none if there are none. The same
    /// seed gives the same ones.
    pub fn sample(
        &self,
        run: &Run,
        draws: u64,
        seed: u64,
        visit: impl FnMut(&[usize]) -> ControlFlow<()> + Send,
    ) -> Result<(), Stop> {
        super::sample(self, Engine::Auto, run, draws, &mut Random::new(seed), &mut in_order(visit))
    }
}

fn in_order(
    mut visit: impl FnMut(&[usize]) -> ControlFlow<()> + Send,
) -> impl FnMut(&[u32]) -> ControlFlow<()> + Send {
    let mut answer = Vec::new();
    move |options| {
        answer.clear();
        answer.extend(options.iter().map(|&option| option as usize));
        answer.sort_unstable();
        visit(&answer)
    }
}
