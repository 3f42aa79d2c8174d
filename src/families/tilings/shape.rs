//! Shapes on the cubic grid, and the turns and reflections that move them.

use rustc_hash::FxHashSet;

/// Layer, row, column. Points compare in reading order.
pub(super) type Point = [i32; 3];

/// The steps to the six points that share a face with a point.
pub(super) const STEPS: [Point; 6] =
    [[-1, 0, 0], [0, -1, 0], [0, 0, -1], [0, 0, 1], [0, 1, 0], [1, 0, 0]];

pub(super) fn add(a: Point, b: Point) -> Point {
    [a[0] + b[0], a[1] + b[1], a[2] + b[2]]
}

pub(super) fn subtract(a: Point, b: Point) -> Point {
    [a[0] - b[0], a[1] - b[1], a[2] - b[2]]
}

/// The least and the greatest coordinate on each axis.
pub(super) fn corners(points: &[Point]) -> (Point, Point) {
    let first = points.first().copied().unwrap_or_default();
    points.iter().fold((first, first), |(least, most), point| {
        ([0, 1, 2].map(|i| least[i].min(point[i])), [0, 1, 2].map(|i| most[i].max(point[i])))
    })
}

/// One of the cube's 48 turns and reflections: axis `i` of the image is `signs[i]` times axis
/// `axes[i]`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Turn {
    axes: [usize; 3],
    signs: Point,
}

impl Turn {
    /// All of them, the identity first.
    pub fn all() -> impl Iterator<Item = Self> {
        let orders = [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]];
        orders.into_iter().flat_map(|axes| {
            (0..8).map(move |bits| Self { axes, signs: [2, 1, 0].map(|i| 1 - 2 * (bits >> i & 1)) })
        })
    }

    /// Exchanges left and right.
    pub fn mirror() -> Self {
        Self { axes: [0, 1, 2], signs: [1, 1, -1] }
    }

    #[inline]
    pub fn apply(self, point: Point) -> Point {
        let along = |i: usize| self.signs[i] * point[self.axes[i]];
        [along(0), along(1), along(2)]
    }

    /// Whether a solid object can do it, as opposed to its mirror image.
    pub fn is_rotation(self) -> bool {
        let is_even = (self.axes[0] + 1) % 3 == self.axes[1];
        is_even == (self.signs.iter().product::<i32>() == 1)
    }

    /// Whether it leaves this coordinate of every point alone.
    pub fn keeps(self, axis: usize) -> bool {
        self.axes[axis] == axis && self.signs[axis] == 1
    }
}

/// Cells in one orientation, wherever they lie: in reading order, the first at the origin.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub(super) struct Shape(Vec<Point>);

impl Shape {
    /// `points` must be distinct, and at least one.
    pub fn new(points: impl IntoIterator<Item = Point>) -> Self {
        let mut points: Vec<Point> = points.into_iter().collect();
        points.sort_unstable();
        let first = points[0];
        points.iter_mut().for_each(|point| *point = subtract(*point, first));
        Self(points)
    }

    pub fn cuboid([layers, rows, columns]: Point) -> Self {
        let row = move |layer, row| (0..columns).map(move |column| [layer, row, column]);
        Self::new((0..layers).flat_map(|layer| (0..rows).flat_map(move |at| row(layer, at))))
    }

    pub fn points(&self) -> &[Point] {
        &self.0
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn turned(&self, turn: Turn) -> Self {
        Self::new(self.0.iter().map(|&point| turn.apply(point)))
    }

    /// Its different images under `turns`, sorted.
    pub fn images(&self, turns: &[Turn]) -> Vec<Self> {
        let mut images: Vec<Self> = turns.iter().map(|&turn| self.turned(turn)).collect();
        images.sort_unstable();
        images.dedup();
        images
    }

    pub fn is_one_layer(&self) -> bool {
        self.0.last().is_some_and(|last| last[0] == 0)
    }

    /// Turned to lie in one layer, if it can.
    pub fn laid_flat(&self) -> Option<Self> {
        let (least, most) = corners(&self.0);
        let thin = (0..3).find(|&axis| least[axis] == most[axis])?;
        Turn::all().find(|turn| turn.axes[0] == thin).map(|turn| self.turned(turn))
    }

    /// Whether it fills its bounding box.
    pub fn is_cuboid(&self) -> bool {
        let (least, most) = corners(&self.0);
        (0..3).map(|i| (most[i] - least[i] + 1) as usize).product::<usize>() == self.size()
    }

    pub fn is_connected(&self) -> bool {
        let mut unseen: FxHashSet<Point> = self.0[1..].iter().copied().collect();
        let mut pending = vec![self.0[0]];
        while let Some(point) = pending.pop() {
            pending.extend(STEPS.iter().filter_map(|&step| unseen.take(&add(point, step))));
        }
        unseen.is_empty()
    }

    /// Every connected shape of `size` cells, in every orientation, sorted.
    pub fn all_connected(size: usize, solid: bool) -> Vec<Self> {
        let steps = if solid { &STEPS[..] } else { &STEPS[1..5] };
        let mut shapes = vec![Self::cuboid([1, 1, 1])];
        for _ in 1..size {
            let mut grown = Vec::new();
            for Self(points) in &shapes {
                let around = points.iter().flat_map(|&at| steps.iter().map(move |&s| add(at, s)));
                // A shape can always lose a cell other than its first and stay connected.
                let free = around.filter(|point| *point > points[0] && !points.contains(point));
                grown.extend(free.map(|point| Self::new(points.iter().copied().chain([point]))));
            }
            grown.sort_unstable();
            grown.dedup();
            shapes = grown;
        }
        shapes
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn growth_gives_the_published_numbers_of_fixed_shapes() {
        // OEIS A001168 and A001931.
        let counts = |solid| (1..=6).map(move |size| Shape::all_connected(size, solid).len());
        assert!(counts(false).eq([1, 2, 6, 19, 63, 216]));
        assert!(counts(true).eq([1, 3, 15, 86, 534, 3481]));
    }
}
