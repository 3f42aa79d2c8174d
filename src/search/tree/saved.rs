//! A count's progress in a checkpoint: the answers so far, and the tasks that are left.

use std::io::{self, Read, Write};

use num_bigint::BigUint;

use super::{Cursor, Level, Start, Task, Tree, Walk};
use crate::search::Count;
use crate::search::run::wire::{ReadWire, WriteWire, nonsense};

pub(super) fn write(out: &mut dyn Write, answers: &Count, tasks: &[&Task]) -> io::Result<()> {
    out.write_big(&answers.to_big())?;
    out.write_number(tasks.len() as u64)?;
    tasks.iter().try_for_each(|task| {
        let numbers = task.levels.iter().flat_map(|level| [level.next, level.end, level.branches]);
        out.write_numbers(numbers.map(|number| number as u64).collect::<Vec<_>>().into_iter())
    })
}

pub(super) fn read(input: &mut dyn Read, walk: &impl Walk) -> io::Result<Start> {
    Ok(Start { answers: input.read_big()?.into(), tasks: read_tasks(input, walk.tree())? })
}

pub(super) fn read_version_1(
    input: &mut dyn Read,
    walk: &(impl Walk + ?Sized),
) -> io::Result<Start> {
    let answers = BigUint::from(input.read_wide()?).into();
    Ok(Start { answers, tasks: read_tasks(input, walk.tree())? })
}

/// Follows each task's path, and refuses one that is not in `tree`.
fn read_tasks(input: &mut dyn Read, tree: impl Tree) -> io::Result<Vec<Task>> {
    let (mut cursor, mut tasks) = (Cursor::new(tree), Vec::new());
    for _ in 0..input.read_number()? {
        let numbers = input.read_numbers()?.into_iter().map(usize::try_from);
        let numbers: Vec<usize> = numbers.collect::<Result<_, _>>().map_err(|_| nonsense())?;
        let (levels @ [_, ..], []) = numbers.as_chunks() else { return Err(nonsense()) };
        let level = |&[next, end, branches]: &[usize; 3]| Level { next, end, branches };
        let levels: Vec<Level> = levels.iter().map(level).collect();
        cursor.seek(&[]);
        let mut branches = 1;
        for (depth, level) in levels.iter().enumerate() {
            let is_last = depth + 1 == levels.len();
            let goes_on = if is_last { level.next < level.end } else { level.next > 0 };
            let is_within = level.next <= level.end && level.end <= branches;
            if level.branches != branches || !is_within || !goes_on {
                return Err(nonsense());
            }
            if !is_last {
                cursor.descend(level.next - 1);
                branches = cursor.tree.branches();
            }
        }
        tasks.push(Task::new(levels));
    }
    Ok(tasks)
}
