//! Uniform samples: an open step takes each way in proportion to the count of what follows it.

use std::ops::ControlFlow;

use super::count::Counter;
use super::effort::{Effort, Halt};
use super::spec::{Action, Step};
use super::walk::{Choice, Chooser, Mark};
use crate::search::Random;

impl<'a> Counter<'a> {
    /// Writes a uniform input. There must be one.
    pub fn sample(&mut self, random: &mut Random) -> Result<(), Halt> {
        self.walker.rewind(Mark::default());
        self.sample_block(&self.walker.spec.steps, random)
    }

    fn sample_block(&mut self, steps: &'a [Step], random: &mut Random) -> Result<(), Halt> {
        for (index, step) in steps.iter().enumerate() {
            match &step.action {
                _ if self.is_open(step) => {
                    let mut wanted = random.big_below(&self.remembered_sum(&steps[index..])?);
                    self.each_run(step, &mut |counter| {
                        let ways = counter.count(&steps[index + 1..])?;
                        if wanted < ways {
                            return Ok(ControlFlow::Break(()));
                        }
                        wanted -= ways;
                        Ok(ControlFlow::Continue(()))
                    })?;
                }
                Action::Repeat(repeat) => {
                    for index in self.walker.begin_rows(step, repeat)? {
                        self.walker.values.numbers[repeat.index] = index;
                        self.sample_block(&repeat.body, random)?;
                    }
                }
                Action::Branch(arm, arms) => {
                    let arm = self.walker.number(step, arm)?;
                    self.sample_block(&arms[arm as usize], random)?;
                }
                _ => self.walker.step(step, &mut Uniform(random))?,
            }
        }
        Ok(())
    }
}

struct Uniform<'r>(&'r mut Random);

impl Chooser<'_> for Uniform<'_> {
    fn choose(
        &mut self,
        choice: &Choice,
        effort: &mut Effort,
        out: &mut Vec<i64>,
    ) -> Result<(), Halt> {
        choice.domain.uniform(self.0, effort, out)
    }
}
