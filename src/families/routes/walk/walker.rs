//! A route as it grows.
//!
//! Invariant: the *region* holds every vertex that some answer below this node has yet to visit, and
//! none of the route's own. So the answers below depend only on the region, its ends, the head and the
//! steps that are left. `order` has the region first, and then what each step took out of it, the
//! latest first.

use super::course::{Course, KEY_WORDS};
use crate::search::ones;
use crate::search::tree::{Lookup, NODE_WORK, Tree};

pub(super) struct Walker<'a> {
    course: &'a Course<'a>,
    route: Vec<u32>,
    /// The root, and one for each vertex of the route.
    nodes: Vec<Node>,
    order: Vec<u32>,
    places: Vec<u32>,
    /// The region as a set.
    free: Set,
    /// True only within the region.
    ends: Set,
    /// For `prune`: the fewest steps to each vertex, and the fewest vertices from it to an end.
    depths: Vec<u32>,
    reaches: Vec<u32>,
    queue: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Node {
    region: u32,
    branches: u32,
    /// The one step that is not in vain.
    forced: Option<u32>,
    is_answer: bool,
    is_pruned: bool,
    /// The answers at and below it.
    known: Option<u64>,
    work: u64,
}

struct Set(Vec<u64>);

impl Set {
    fn has(&self, vertex: u32) -> bool {
        self.0[vertex as usize / 64] >> (vertex % 64) & 1 == 1
    }

    fn put(&mut self, vertex: u32, is_in: bool) {
        let (word, bit) = (&mut self.0[vertex as usize / 64], vertex % 64);
        *word = *word & !(1 << bit) | u64::from(is_in) << bit;
    }

    fn flip(&mut self, vertex: u32) {
        self.0[vertex as usize / 64] ^= 1 << (vertex % 64);
    }

    fn word(&self, word: u32) -> u64 {
        self.0[word as usize]
    }

    /// Takes out the members that `mask` has in that word.
    fn take(&mut self, word: u32, mask: u64) -> impl Iterator<Item = u32> + use<> {
        let taken = self.word(word) & mask;
        self.0[word as usize] ^= taken;
        ones(taken).map(move |bit| 64 * word + bit)
    }
}

impl<'a> Walker<'a> {
    pub fn new(course: &'a Course<'a>) -> Self {
        let graph = &course.rules.graph;
        let set = || Set(vec![0; graph.len().div_ceil(64)]);
        let root = Node { branches: course.starts.len() as u32, ..Node::default() };
        Self {
            course,
            route: Vec::new(),
            nodes: vec![root],
            order: graph.vertices().collect(),
            places: graph.vertices().collect(),
            free: set(),
            ends: set(),
            depths: vec![0; graph.len()],
            reaches: vec![0; graph.len()],
            queue: Vec::new(),
        }
    }

    fn node(&self) -> &Node {
        self.nodes.last().expect("the root stays")
    }

    /// As it was walked.
    pub fn route(&self) -> &[u32] {
        &self.route
    }

    /// The route in its final form.
    pub fn answer(&self) -> impl Iterator<Item = u32> {
        let (route, course) = (&self.route, self.course);
        let place = move |at| if course.is_backward { route.len() - 1 - at } else { at };
        (0..route.len()).map(move |at| route[place(at)]).chain(course.last)
    }

    pub fn region(&self) -> &[u32] {
        &self.order[..self.node().region as usize]
    }

    /// Of a vertex of the region.
    pub fn is_end(&self, vertex: u32) -> bool {
        self.ends.has(vertex)
    }

    /// The region's vertices that `vertex` leads to, or else those that lead to it.
    pub fn near(&self, vertex: u32, is_onward: bool) -> impl Iterator<Item = u32> {
        self.course.blocks(vertex).iter().flat_map(move |block| {
            let mask = if is_onward { block.onward } else { block.inward };
            ones(mask & self.free.word(block.word)).map(|bit| 64 * block.word + bit)
        })
    }

    /// The branches of a node that is not the root.
    pub fn steps(&self) -> impl Iterator<Item = u32> {
        let &Node { forced, branches, .. } = self.node();
        let steps = self.near(self.route[self.route.len() - 1], true);
        steps.filter(move |&next| forced.is_none_or(|only| only == next)).take(branches as usize)
    }

    pub fn step_to(&mut self, vertex: u32) {
        let (course, parent) = (self.course, *self.node());
        self.route.push(vertex);
        let (walked, mut node) =
            (self.route.len(), Node { work: NODE_WORK / 2, ..Node::default() });
        let is_end = match walked {
            1 => {
                node.region = self.open_region(vertex);
                self.may_end_at(vertex)
            }
            _ => {
                node.region = parent.region - 1;
                self.place(vertex, node.region);
                self.free.put(vertex, false);
                self.ends.has(vertex)
            }
        };
        node.is_answer = is_end && walked >= course.least;
        // The ends of an undirected cycle are known only once it has its second vertex.
        let settled = 1 + usize::from(course.is_one_way && course.rules.is_closed());
        if walked <= settled {
            for at in 0..node.region as usize {
                self.ends.put(self.order[at], self.may_end_at(self.order[at]));
            }
            node.work += 16 * u64::from(node.region);
        }
        let (needed, left) = (course.least.saturating_sub(walked), course.most - walked);
        let left = left.min(node.region as usize);
        if needed > left || left == 0 {
            node.known = Some(node.is_answer.into());
        } else if left <= course.tail && walked >= settled {
            let mut steps = course.tail_steps;
            let below = self.count_tail(vertex, needed, left, &mut steps);
            node.known = below.map(|below| below + u64::from(node.is_answer));
            node.work += 6 * (course.tail_steps - steps);
        }
        // Past an only branch, the region has lost nothing but that vertex.
        if node.known.is_none() && (parent.branches > 1 || walked <= 2 || course.is_spanning) {
            node.work += 100 + 12 * u64::from(node.region);
            node.region = self.prune(vertex, node.region as usize, left as u32);
            node.is_pruned = walked >= settled;
            let is_lost = (node.region as usize) < needed
                || (course.is_spanning && !self.has_ways(vertex, &mut node));
            node.known = (is_lost || node.region == 0).then_some(node.is_answer.into());
        }
        if node.known != Some(node.is_answer.into()) {
            node.branches =
                node.forced.map_or_else(|| self.near(vertex, true).count() as u32, |_| 1);
        }
        self.nodes.push(node);
    }

    fn place(&mut self, vertex: u32, place: u32) {
        let (from, other) = (self.places[vertex as usize], self.order[place as usize]);
        self.order.swap(from as usize, place as usize);
        (self.places[vertex as usize], self.places[other as usize]) = (place, from);
    }

    fn may_end_at(&self, vertex: u32) -> bool {
        let (course, start) = (self.course, self.route[0]);
        let is_closed = course.rules.is_closed();
        let floor = self.route.get(usize::from(is_closed)).filter(|_| course.is_one_way);
        let next = course.last.or(is_closed.then_some(start));
        floor.is_none_or(|&floor| vertex > floor)
            && next.is_none_or(|next| course.rules.graph.has_arc(vertex, next))
    }

    /// Makes the region of all that a route from `start` could reach, and returns its size.
    fn open_region(&mut self, start: u32) -> u32 {
        let course = self.course;
        let is_closed = course.rules.is_closed();
        let is_round_trip = is_closed && !course.rules.graph.is_directed();
        let radius = if is_round_trip { course.most / 2 } else { course.most - 1 } as u32;
        let (mut size, mut explored, mut vertex) = (0, 0, start);
        self.depths[start as usize] = 0;
        while self.depths[vertex as usize] < radius {
            for block in course.blocks(vertex) {
                for bit in ones(block.onward & !self.free.word(block.word)) {
                    let next = 64 * block.word + bit;
                    if next != start && Some(next) != course.last && (next > start || !is_closed) {
                        self.free.put(next, true);
                        self.depths[next as usize] = self.depths[vertex as usize] + 1;
                        self.place(next, size);
                        size += 1;
                    }
                }
            }
            if explored == size {
                break;
            }
            (vertex, explored) = (self.order[explored as usize], explored + 1);
        }
        size
    }

    /// Keeps the vertices that lie between the head and an end within `left` steps, and counts them.
    fn prune(&mut self, head: u32, size: usize, left: u32) -> u32 {
        let Self { course, order, free, ends, depths, reaches, queue, .. } = self;
        queue.clear();
        for &end in order[..size].iter().filter(|&&vertex| ends.has(vertex)) {
            reaches[end as usize] = 1;
            free.flip(end);
            queue.push(end);
        }
        let mut explored = 0;
        while let Some(&vertex) = queue.get(explored).filter(|_| queue.len() < size) {
            let reach = reaches[vertex as usize] + 1;
            if reach > left {
                break;
            }
            for block in course.blocks(vertex) {
                for before in free.take(block.word, block.inward) {
                    reaches[before as usize] = reach;
                    queue.push(before);
                }
            }
            explored += 1;
        }
        // That search took out what it reached, which is what the next may visit.
        order[..size].iter().for_each(|&vertex| free.flip(vertex));
        queue.clear();
        queue.push(head);
        (depths[head as usize], explored) = (0, 0);
        while let Some(&vertex) = queue.get(explored) {
            let depth = depths[vertex as usize];
            for block in course.blocks(vertex) {
                for next in free.take(block.word, block.onward) {
                    if depth + reaches[next as usize] <= left {
                        depths[next as usize] = depth + 1;
                        queue.push(next);
                    }
                }
            }
            explored += 1;
        }
        order[..size].iter().for_each(|&vertex| free.put(vertex, false));
        let kept = queue.len() as u32 - 1;
        for place in 0..kept {
            let vertex = self.queue[place as usize + 1];
            self.free.flip(vertex);
            self.place(vertex, place);
        }
        kept
    }

    /// Whether each vertex of the region can still be both entered and left. One that cannot do
    /// without the head is `node`'s forced step.
    fn has_ways(&self, head: u32, node: &mut Node) -> bool {
        let (graph, mut lasts) = (&self.course.rules.graph, 0);
        for &vertex in &self.order[..node.region as usize] {
            let (mut around, mut inward, mut onward) = (0, 0, 0);
            for block in self.course.blocks(vertex) {
                let free = self.free.word(block.word);
                (inward, onward) = (inward | block.inward & free, onward | block.onward & free);
                let near = (block.inward | block.onward) & free;
                around += u32::from(near != 0) + u32::from(near & near.wrapping_sub(1) != 0);
            }
            if around >= 2 && inward != 0 && onward != 0 {
                continue;
            }
            let may_be_next = match self.course.is_backward {
                true => graph.has_arc(vertex, head),
                false => graph.has_arc(head, vertex),
            };
            let may_be_last = self.ends.has(vertex);
            let is_next = inward == 0 || !may_be_last;
            lasts += u32::from(onward == 0 || !may_be_next);
            if lasts > 1 || (is_next && (!may_be_next || node.forced.replace(vertex).is_some())) {
                return false;
            }
        }
        true
    }

    /// The answers below `head`, the last level by counting bits, unless it runs out of `steps`.
    fn count_tail(
        &mut self,
        head: u32,
        needed: usize,
        left: usize,
        steps: &mut u64,
    ) -> Option<u64> {
        let (course, mut count) = (self.course, 0);
        for block in course.blocks(head) {
            *steps = steps.checked_sub(1)?;
            let near = block.onward & self.free.word(block.word);
            if needed <= 1 {
                count += u64::from((near & self.ends.word(block.word)).count_ones());
            }
            for next in ones(if left > 1 { near } else { 0 }).map(|bit| 64 * block.word + bit) {
                self.free.flip(next);
                let below = self.count_tail(next, needed.saturating_sub(1), left - 1, steps);
                self.free.flip(next);
                count += below?;
            }
        }
        Some(count)
    }

    pub fn lookup(&self) -> Lookup<Vec<u64>> {
        match self.node() {
            &Node { known: Some(count), .. } => Lookup::Known(count),
            Node { is_pruned: true, .. } => self.key().map_or(Lookup::Search, Lookup::Key),
            _ => Lookup::Search,
        }
    }
}

impl Walker<'_> {
    /// Twins can be exchanged, so it tells only how many of each kind are in the region.
    fn key_within<const WORDS: usize>(&self) -> Option<Vec<u64>> {
        let (course, region, walked) = (self.course, self.region(), self.route.len());
        let bit_of = |vertex: &u32| course.key_bits[*vertex as usize] as usize;
        let first = region.iter().map(bit_of).min()? / 64;
        let (mut sets, mut words) = ([[0u64; WORDS]; 2], 0);
        for vertex in region {
            let is_end = course.has_moving_ends() && self.ends.has(*vertex);
            for set in &mut sets[..1 + usize::from(is_end)] {
                let (mut word, mut from) =
                    (bit_of(vertex) / 64 - first, !0 << (bit_of(vertex) % 64));
                while !set.get(word)? & from == 0 {
                    (word, from) = (word + 1, !0);
                }
                set[word] |= 1 << (!set[word] & from).trailing_zeros();
                words = words.max(word + 1);
            }
        }
        let (needed, left) = (course.least.saturating_sub(walked), course.most - walked);
        let head = bit_of(&self.route[walked - 1]) << 1 | usize::from(self.is_answer());
        let pair = |high: usize, low: usize| (high as u64) << 32 | low as u64;
        let heading = [pair(first, head), pair(needed, left.min(region.len()))];
        let ends = &sets[1][..if course.has_moving_ends() { words } else { 0 }];
        Some([&heading, &sets[0][..words], ends].concat())
    }
}

impl Tree for Walker<'_> {
    fn branches(&mut self) -> usize {
        self.node().branches as usize
    }

    fn descend(&mut self, branch: usize) {
        let next = match self.route.is_empty() {
            true => self.course.starts.start + branch as u32,
            false => self.steps().nth(branch).expect("it is a branch"),
        };
        self.step_to(next);
    }

    fn ascend(&mut self) {
        let here = self.nodes.pop().map_or(0, |node| node.region);
        let above = self.node().region;
        // The root has no region, so the first step is the only one that adds to it.
        for &vertex in &self.order[here.min(above) as usize..here.max(above) as usize] {
            self.free.flip(vertex);
        }
        self.route.pop();
    }

    fn is_answer(&self) -> bool {
        self.node().is_answer
    }

    fn key(&self) -> Option<Vec<u64>> {
        match self.course.rules.graph.len() <= 64 * KEY_WORDS[0] {
            true => self.key_within::<{ KEY_WORDS[0] }>(),
            false => self.key_within::<{ KEY_WORDS[1] }>(),
        }
    }

    fn work(&self) -> u64 {
        self.node().work
    }
}
