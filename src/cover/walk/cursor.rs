//! One thread's walk through a task, a slice at a time.

use std::ops::ControlFlow;

use super::task::{Grain, Level, Task};
use super::{Node, Tally, Walker};

/// Is shown the answers that a cursor meets.
pub(super) trait Observer {
    /// Breaks to end the slice.
    fn answer(&mut self, chosen: &[u32]) -> ControlFlow<()>;

    /// Whether it may do without seeing the next answers, so that counting them is worth a try.
    fn may_skip(&self) -> bool {
        false
    }

    /// Says whether it does without the next `answers`.
    fn skip(&mut self, _answers: u64) -> bool {
        false
    }
}

impl<F: FnMut(&[u32]) -> ControlFlow<()>> Observer for F {
    fn answer(&mut self, chosen: &[u32]) -> ControlFlow<()> {
        self(chosen)
    }
}

/// Wants only the tally.
pub(super) struct Counting;

impl Observer for Counting {
    fn answer(&mut self, _: &[u32]) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }

    fn may_skip(&self) -> bool {
        true
    }

    fn skip(&mut self, _: u64) -> bool {
        true
    }
}

pub(super) struct Cursor {
    walker: Box<dyn Walker>,
    /// The branches that led to where the walker stands, between slices.
    path: Vec<u32>,
}

impl Cursor {
    pub fn new(walker: Box<dyn Walker>) -> Self {
        Self { walker, path: Vec::new() }
    }

    pub fn descend(&mut self, branch: u32) -> Node {
        self.path.push(branch);
        self.walker.descend(branch)
    }

    pub fn ascend(&mut self) {
        self.path.pop();
        self.walker.ascend();
    }

    pub fn chosen(&self) -> &[u32] {
        self.walker.chosen()
    }

    /// Goes to the node that `levels` lead to, by way of the nearest common ancestor. Returns the
    /// work that took.
    pub fn seek(&mut self, levels: &[Level]) -> u64 {
        let shared =
            self.path.iter().zip(levels).take_while(|&(&at, to)| at + 1 == to.next).count();
        while self.path.len() > shared {
            self.ascend();
        }
        levels[shared..].iter().map(|level| u64::from(self.descend(level.next - 1).work)).sum()
    }

    /// Walks `task` for about `work`, leaving in it what remains.
    pub fn advance(&mut self, task: &mut Task, work: u64, observer: &mut impl Observer) -> Tally {
        let levels = &mut task.levels;
        self.seek(&levels[..levels.len() - 1]);
        // The levels above this one have nothing left. Staying below them spares the next task
        // the way down.
        let top = levels.iter().take_while(|level| level.next == level.end).count();
        let walker = &mut *self.walker;
        let mut tally = Tally::default();
        let mut grain = Grain { depth: usize::MAX, branches: 0 };
        let mut go_on = true;
        while let Some((level, above)) = levels.split_last_mut() {
            if level.next == level.end {
                if above.len() <= top {
                    break;
                }
                levels.pop();
            } else if go_on && tally.work < work {
                level.next += 1;
                let node = walker.descend(level.next - 1);
                let answers = u64::from(node.is_answer());
                tally += Tally { answers, nodes: 1, work: node.work.into() };
                if node.is_answer() {
                    go_on = observer.answer(walker.chosen()).is_continue();
                }
                if node.branches > 0 {
                    let below = observer.may_skip().then(|| walker.count_below()).flatten();
                    match below {
                        Some(below) if observer.skip(below.answers) => tally += below,
                        _ => {
                            levels.push(Level::whole(node.branches));
                            continue;
                        }
                    }
                }
            } else {
                break;
            }
            walker.ascend();
            let depth = levels.len() - 1;
            if depth < grain.depth {
                grain = Grain { depth, branches: 0 };
            }
            grain.branches += u32::from(depth == grain.depth);
        }
        self.path.clear();
        self.path.extend(levels[..levels.len() - 1].iter().map(|level| level.next - 1));
        task.trim();
        task.grain = Some(grain);
        tally
    }
}
