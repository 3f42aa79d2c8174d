//! A count by walking, in turns, and a guess at its size.

use num_bigint::BigUint;

use super::super::model::Rules;
use super::course::Course;
use super::{count_in, is_twice};
use crate::search::tree::{Cursor, ENDLESS, LONGEST_BEAM, Probes, Table, Walk};
use crate::search::{Run, Stop};

/// Each step looks at all the vertices that are left, so past this many a turn is no longer brief.
const LARGE: usize = 400;

/// Routes of so many edges are too many to walk, if they branch at all.
const DEEP: usize = 100;

const BEAMS: usize = 12;

/// Each turn starts at the root, and passes at once the subtrees that earlier ones have counted.
pub(in crate::families::routes) struct Trials<'a> {
    course: Course<'a>,
    table: Table<Vec<u64>>,
    /// The nanoseconds of the turns so far.
    pub spent: f64,
    /// Whether it is so large that no turn would end it, and each would be slow.
    is_hopeless: bool,
    /// The table is dropped when less memory than this is left.
    reserved: u64,
    run: &'a Run,
}

impl<'a> Trials<'a> {
    pub fn new(rules: &'a Rules, run: &'a Run) -> Result<Self, Stop> {
        let is_hopeless = rules.graph.len() > LARGE && nodes(rules, run)? >= ENDLESS;
        let course = Course::new(rules, is_twice(rules), run)?;
        Ok(Self {
            table: course.table(run)?,
            course,
            spent: 0.0,
            is_hopeless,
            reserved: run.memory_left() / 3,
            run,
        })
    }

    /// The exact count, or `None` after about so many more nanoseconds.
    pub fn go_on(&mut self, nanoseconds: f64) -> Result<Option<BigUint>, Stop> {
        if self.is_hopeless {
            return Ok(None);
        }
        let (run, aside) = (self.run, self.run.aside());
        let count = count_in(&self.course, &self.table, nanoseconds as u64, &aside)?;
        let count = run.first_count(count)?;
        self.spent += nanoseconds;
        if run.memory_left() < self.reserved {
            self.table = self.course.table(run)?;
        }
        if count.is_some() {
            run.meter().note("method", "walk");
            // Its budget has nothing left to stop.
            let _ = run.spend(aside.nodes());
        }
        Ok(count)
    }
}

/// Roughly the nodes of a count: those of the tree, or its keys if they are fewer.
pub(in crate::families::routes) fn nodes(rules: &Rules, run: &Run) -> Result<f64, Stop> {
    let course = &Course::new(rules, false, run)?;
    let _tree = run.reserve(course.tree_bytes())?;
    let (mut probes, mut cursor) = (Probes::new(0), Cursor::new(course.tree()));
    let (mut nodes, mut work) = (0.0f64, 0.0);
    // On a regular graph a whole beam may pick the same dead branch, so the largest of several counts.
    for _ in 0..BEAMS {
        let (seen, spent) = probes.beam(&mut cursor, 16, run)?;
        // One that ran out of time has seen only the top of a tree that may be far deeper.
        let is_cut_short = spent >= LONGEST_BEAM && *rules.lengths.end() > DEEP;
        (nodes, work) = (nodes.max(if is_cut_short { ENDLESS } else { seen }), work + spent);
        if nodes >= ENDLESS || work >= LONGEST_BEAM {
            break;
        }
    }
    let mut twins = vec![0u32; rules.graph.len() + 1];
    course.key_bits.iter().for_each(|&kind| twins[kind as usize] += 1);
    let keys =
        twins.iter().fold(rules.graph.len() as f64, |keys, &twins| keys * f64::from(twins + 1));
    Ok(nodes.min(keys))
}
