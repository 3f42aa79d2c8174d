//! The placements of a small puzzle as tables, and the step from a node to its children.
//!
//! Each byte of the board, and of the unused pieces, selects the set of placements that it allows.

use crate::cover::Cover;

const MAX_CELLS: usize = u64::BITS as usize;
const MAX_PIECES: usize = u16::BITS as usize;

/// The placements that one word can select.
const PAGE: usize = u64::BITS as usize;
pub(super) const MAX_PAGES: usize = 4;

/// Cells and pieces: those that a placement takes, or those that are free.
#[derive(Clone, Copy, Default)]
struct Items {
    cells: u64,
    pieces: u16,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Node {
    empty: u64,
    /// The placements of `page` that fit and have not been tried.
    untried: u64,
    unused: u16,
    page: u16,
}

pub(super) struct Tables {
    /// The pages of each cell. One more cell, with no placements, stands for a full board.
    pub pages: usize,
    placements: Vec<[Items; PAGE]>,
    /// The bytes of the board after a cell that its placements can reach: 4 or 8.
    reach: usize,
    /// For each page: for each of those bytes, then of the pieces' two, what each value allows.
    allowed: Vec<[u64; 256]>,
    /// The pieces that a tiling must use.
    required: u16,
    roots: Vec<Items>,
}

impl Tables {
    /// `None` unless the cover has few enough cells, and no piece can be used twice. With
    /// `has_pivot`, the search starts with the required piece that has the fewest placements.
    pub fn new(cover: &Cover, has_pivot: bool) -> Option<Self> {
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
        let mut tables = Self { pages, placements, reach, allowed, required, roots };
        tables.allowed.reserve(at_cell.len() * pages * (reach + 2));
        for (cell, all) in at_cell.iter().enumerate() {
            let mut chunks = all.chunks(PAGE);
            (0..pages)
                .for_each(|_| tables.add_page(cell as u32, chunks.next().unwrap_or_default()));
        }
        Some(tables)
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

    /// The first nodes, and the answers that need none.
    pub fn start(&self) -> (Vec<Node>, u64) {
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
        (nodes, answers)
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
    #[inline]
    pub fn advance(&self, nodes: &mut [Node], children: &mut [Node]) -> (usize, usize, u64) {
        match (self.reach, self.pages) {
            (4, 1) => self.advance_with::<4>(1, nodes, children),
            (4, pages) => self.advance_with::<4>(pages, nodes, children),
            (_, pages) => self.advance_with::<8>(pages, nodes, children),
        }
    }

    #[inline(always)]
    fn advance_with<const REACH: usize>(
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
