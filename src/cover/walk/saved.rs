//! A count's progress in a checkpoint: the answers so far, and the tasks that are left.

use std::io::{self, Read, Write};

use super::Walk;
use super::task::{Level, Task};
use crate::search::run::wire::{ReadWire, WriteWire, nonsense};

pub(super) fn write(out: &mut dyn Write, answers: u128, tasks: &[&Task]) -> io::Result<()> {
    out.write_wide(answers)?;
    out.write_number(tasks.len() as u64)?;
    tasks.iter().try_for_each(|task| {
        let numbers = task.levels.iter().flat_map(|level| [level.next, level.end, level.branches]);
        out.write_numbers(numbers.map(u64::from).collect::<Vec<_>>().into_iter())
    })
}

/// Follows each task's path, and refuses one that is not in this walk's tree.
pub(super) fn read(input: &mut dyn Read, walk: &Walk) -> io::Result<(u128, Vec<Task>)> {
    let answers = input.read_wide()?;
    let (mut cursor, mut tasks) = (walk.cursor(), Vec::new());
    for _ in 0..input.read_number()? {
        let numbers = input.read_numbers()?.into_iter().map(u32::try_from);
        let numbers: Vec<u32> = numbers.collect::<Result<_, _>>().map_err(|_| nonsense())?;
        let ([_, ..], []) = numbers.as_chunks::<3>() else { return Err(nonsense()) };
        let level = |&[next, end, branches]: &[u32; 3]| Level { next, end, branches };
        let levels: Vec<Level> = numbers.as_chunks().0.iter().map(level).collect();
        cursor.seek(&[]);
        let mut branches = 1;
        for (depth, level) in levels.iter().enumerate() {
            let is_last = depth + 1 == levels.len();
            let goes_on = if is_last { level.next < level.end } else { level.next > 0 };
            if level.branches != branches
                || level.next > level.end
                || level.end > branches
                || !goes_on
            {
                return Err(nonsense());
            }
            if !is_last {
                branches = cursor.descend(level.next - 1).branches;
            }
        }
        tasks.push(Task::new(levels));
    }
    if answers > u128::MAX / 2 { Err(nonsense()) } else { Ok((answers, tasks)) }
}
