//! Counts the tilings of a small board by unique pieces: always cover the first empty cell.
//!
//! That takes more nodes than an engine's choice of the scarcest item, but a node is a few table
//! look-ups: each byte of the board, and of the unused pieces, selects the set of placements that
//! it allows. Nodes advance a batch at a time, so no branch depends on the puzzle.
//!
//! Invariant: every node on the stack has a placement left to try, and the tilings not yet
//! counted are those that the nodes reach through the placements they have left.

use rayon::prelude::*;

use crate::cover::Cover;
use crate::search::{Run, Stop};

const MAX_CELLS: usize = u64::BITS as usize;
const MAX_PIECES: usize = u16::BITS as usize;

/// The placements that one word can select.
const PAGE: usize = u64::BITS as usize;
const MAX_PAGES: usize = 4;

const BATCH: usize = 256;

/// The nodes of each depth that a forecast follows.
const BEAM: usize = 512;

/// Work is placements tried times pages. In a longer search, the engines' fewer nodes win.
const MOST_WORK: f64 = 5e6;

/// Less work than this is not worth starting threads for.
const THREADS_WORK: f64 = 5e5;

/// Counts the answers of a puzzle's cover, or returns `None` if it is better left to the engines.
/// With `has_pivot`, the search starts with the required piece that has the fewest placements.
pub(super) fn count(cover: &Cover, has_pivot: bool, run: &Run) -> Result<Option<u64>, Stop> {
    let Some(packer) = Packer::new(cover, has_pivot) else { return Ok(None) };
    let work = packer.forecast();
    if work > MOST_WORK {
        return Ok(None);
    }
    // The forecast may have missed a large subtree.
    let attempt = run.aside().node_budget(4 * MOST_WORK as u64);
    let count = packer.count(work >= THREADS_WORK, &attempt);
    run.spend(attempt.nodes())?;
    run.meter().note("engine", "packer");
    run.meter().note("why", "a short search of a small board with unique pieces");
    Ok(count.ok())
}

/// Cells and pieces: those that a placement takes, or those that are free.
#[derive(Clone, Copy, Default)]
struct Items {
    cells: u64,
    pieces: u16,
}

#[derive(Clone, Copy, Default)]
struct Node {
    empty: u64,
    /// The placements of `page` that fit and have not been tried.
    untried: u64,
    unused: u16,
    page: u16,
}

struct Packer {
    /// The pages of each cell. One more cell, with no placements, stands for a full board.
    pages: usize,
    placements: Vec<[Items; PAGE]>,
    /// The bytes of the board after a cell that its placements can reach: 4 or 8.
    reach: usize,
    /// For each page: for each of those bytes, then of the pieces' two, what each value allows.
    allowed: Vec<[u64; 256]>,
    /// The pieces that a tiling must use.
    required: u16,
    roots: Vec<Items>,
}

impl Packer {
    /// `None` unless the cover has few enough cells, and no piece can be used twice.
    fn new(cover: &Cover, has_pivot: bool) -> Option<Self> {
        let area = cover.hints.positions.len();
        let copies = &cover.bounds()[area..];
        let is_small = (1..=MAX_CELLS).contains(&area) && copies.len() <= MAX_PIECES;
        if !is_small || copies.is_empty() || copies.iter().any(|copies| copies.high > 1) {
            return None;
        }
        let mut at_cell = vec![Vec::new(); MAX_CELLS + 1];
        for (_, option) in cover.usable_options() {
            let (piece, cells) = option.split_last()?;
            let pieces = 1 << (piece.item as usize).checked_sub(area)?;
            let cells: u64 = cells.iter().map(|cell| 1 << cell.item).sum();
            at_cell[cells.trailing_zeros() as usize].push(Items { cells, pieces });
        }
        let required = (0..copies.len()).filter(|&at| copies[at].low > 0).map(|at| 1 << at);
        let of_piece = |piece| at_cell.iter().flatten().filter(move |taken| taken.pieces == piece);
        let whole = Items { cells: u64::MAX >> (MAX_CELLS - area), pieces: u16::MAX };
        let roots = match required.clone().min_by_key(|&piece| of_piece(piece).count()) {
            Some(pivot) if has_pivot => {
                of_piece(pivot).map(|&taken| whole.without(taken)).collect()
            }
            _ => vec![whole],
        };
        let pages = at_cell.iter().map(|all| all.len().div_ceil(PAGE)).max();
        let pages = pages.filter(|pages| (1..=MAX_PAGES).contains(pages))?;
        let is_near = |taken: &Items| taken.cells >> taken.cells.trailing_zeros() >> 33 == 0;
        let reach = if at_cell.iter().flatten().all(is_near) { 4 } else { 8 };
        let (placements, allowed, required) = (Vec::new(), Vec::new(), required.sum());
        let mut packer = Self { pages, placements, reach, allowed, required, roots };
        packer.allowed.reserve(at_cell.len() * pages * (reach + 2));
        for (cell, all) in at_cell.iter().enumerate() {
            let mut chunks = all.chunks(PAGE);
            (0..pages)
                .for_each(|_| packer.add_page(cell as u32, chunks.next().unwrap_or_default()));
        }
        Some(packer)
    }

    fn add_page(&mut self, cell: u32, placements: &[Items]) {
        self.placements
            .push(std::array::from_fn(|at| placements.get(at).copied().unwrap_or_default()));
        for byte in 0..self.reach + 2 {
            let needs = |taken: &Items| match byte.checked_sub(self.reach) {
                None => after(cell, taken.cells).to_le_bytes()[byte],
                Some(byte) => taken.pieces.to_le_bytes()[byte],
            };
            let select = |wanted: &dyn Fn(u8) -> bool| -> u64 {
                (0..placements.len())
                    .map(|at| u64::from(wanted(needs(&placements[at]))) << at)
                    .sum()
            };
            // A value allows what the one with its lowest gap filled does, less what needs the gap.
            let spared: [u64; 8] =
                std::array::from_fn(|bit| select(&|needs| needs >> bit & 1 == 0));
            let mut allowed = [select(&|_| true); 256];
            for value in (0..255usize).rev() {
                allowed[value] =
                    allowed[value | (value + 1)] & spared[value.trailing_ones() as usize];
            }
            self.allowed.push(allowed);
        }
    }

    /// The work of `count`, from following an even sample of each depth's nodes.
    fn forecast(&self) -> f64 {
        let (mut nodes, mut weight, mut steps) = (self.start().stack, 1.0, 0.0);
        while !nodes.is_empty() {
            let kept = nodes.len().min(BEAM);
            weight *= nodes.len() as f64 / kept as f64;
            let mut walk = Walk::new((0..kept).map(|at| nodes[at * nodes.len() / kept]).collect());
            nodes = walk.next_depth(self);
            steps += weight * walk.steps as f64;
        }
        steps * self.pages as f64
    }

    fn count(&self, is_long: bool, run: &Run) -> Result<u64, Stop> {
        let mut top = self.start();
        let threads = if is_long { run.thread_count() } else { 1 };
        while (1..BATCH * threads).contains(&top.stack.len()) {
            top.stack = top.next_depth(self);
        }
        run.spend(top.steps)?;
        let finish = |nodes: &[Node]| Walk::new(nodes.to_vec()).finish(self, run);
        let below: Result<u64, Stop> = match threads {
            1 => finish(&top.stack),
            _ => run.pool()?.install(|| top.stack.par_chunks(BATCH / 16).map(finish).sum()),
        };
        Ok(top.answers + below?)
    }

    fn start(&self) -> Walk {
        let mut nodes = vec![Node::default(); self.roots.len() * self.pages];
        let (mut count, mut answers) = (0, 0);
        for &free in &self.roots {
            answers += u64::from(self.is_answer(free));
            count += match self.reach {
                4 => self.open::<4>(free, self.pages, &mut nodes[count..]),
                _ => self.open::<8>(free, self.pages, &mut nodes[count..]),
            };
        }
        nodes.truncate(count);
        Walk { answers, ..Walk::new(nodes) }
    }

    fn is_answer(&self, free: Items) -> bool {
        free.cells | u64::from(free.pieces & self.required) == 0
    }

    /// Writes a node for each page of the first empty cell in which a placement fits, and returns
    /// their number.
    #[inline(always)]
    fn open<const REACH: usize>(&self, free: Items, pages: usize, nodes: &mut [Node]) -> usize {
        let cell = free.cells.trailing_zeros();
        let (board, pieces) = (after(cell, free.cells).to_le_bytes(), free.pieces.to_le_bytes());
        let mut count = 0;
        for page in cell as usize * pages..(cell as usize + 1) * pages {
            let allowed = &self.allowed[page * (REACH + 2)..][..REACH + 2];
            let mut untried = u64::MAX;
            for byte in 0..REACH + 2 {
                let value = if byte < REACH { board[byte] } else { pieces[byte - REACH] };
                untried &= allowed[byte][value as usize];
            }
            nodes[count] =
                Node { empty: free.cells, untried, unused: free.pieces, page: page as u16 };
            count += usize::from(untried != 0);
        }
        count
    }

    /// Tries one placement of each node. Moves the nodes that have more to the front, and returns
    /// their number, the children written and the answers met.
    #[inline(always)]
    fn advance<const REACH: usize>(
        &self,
        pages: usize,
        nodes: &mut [Node],
        children: &mut [Node],
    ) -> (usize, usize, u64) {
        let (mut kept, mut born, mut answers) = (0, 0, 0);
        for at in 0..nodes.len() {
            let node = nodes[at];
            let taken =
                self.placements[node.page as usize][node.untried.trailing_zeros() as usize % PAGE];
            let untried = node.untried & (node.untried - 1);
            nodes[kept] = Node { untried, ..node };
            kept += usize::from(untried != 0);
            let free = Items { cells: node.empty, pieces: node.unused }.without(taken);
            answers += u64::from(self.is_answer(free));
            born += self.open::<REACH>(free, pages, &mut children[born..]);
        }
        (kept, born, answers)
    }
}

impl Items {
    fn without(self, taken: Self) -> Self {
        Self { cells: self.cells ^ taken.cells, pieces: self.pieces ^ taken.pieces }
    }
}

/// The cells after `cell`, from bit 0.
fn after(cell: u32, cells: u64) -> u64 {
    cells.wrapping_shr(cell) >> 1
}

struct Walk {
    stack: Vec<Node>,
    children: Vec<Node>,
    answers: u64,
    steps: u64,
}

impl Walk {
    fn new(stack: Vec<Node>) -> Self {
        Self { stack, children: vec![Node::default(); BATCH * MAX_PAGES], answers: 0, steps: 0 }
    }

    /// Advances the top of the stack, and returns how many children that made.
    fn step(&mut self, packer: &Packer) -> usize {
        let first = self.stack.len().saturating_sub(BATCH);
        let (nodes, children) = (&mut self.stack[first..], &mut self.children);
        self.steps += nodes.len() as u64;
        let (kept, born, answers) = match (packer.reach, packer.pages) {
            (4, 1) => packer.advance::<4>(1, nodes, children),
            (4, pages) => packer.advance::<4>(pages, nodes, children),
            (_, pages) => packer.advance::<8>(pages, nodes, children),
        };
        self.stack.truncate(first + kept);
        self.answers += answers;
        born
    }

    /// Empties the stack, and returns all its children.
    fn next_depth(&mut self, packer: &Packer) -> Vec<Node> {
        let mut next = Vec::new();
        while !self.stack.is_empty() {
            let born = self.step(packer);
            next.extend_from_slice(&self.children[..born]);
        }
        next
    }

    fn finish(mut self, packer: &Packer, run: &Run) -> Result<u64, Stop> {
        while !self.stack.is_empty() {
            let born = self.step(packer);
            self.stack.extend_from_slice(&self.children[..born]);
            if self.steps > 1 << 16 || self.stack.is_empty() {
                run.spend(std::mem::take(&mut self.steps))?;
            }
        }
        Ok(self.answers)
    }
}
