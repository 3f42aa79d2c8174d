//! How the missing values of one input are drawn. All the values of a slot go the same way, and most
//! slots agree, so that values meet far more often than chance would have it.

use super::{Clues, Slot, SlotId};
use crate::contest::hunt::sample::{Distribution, Pattern, any_magnitude, one_in};
use crate::families::inputs::domain::{Span, up_to};
use crate::search::Random;

/// How far lengths may go past their least.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(in crate::contest::hunt) enum Size {
    Small,
    Medium,
    Large,
}

/// The part of a slot's range that is used.
#[derive(Clone, Copy)]
enum Window {
    Whole,
    /// This many steps from the simplest value.
    Narrow(i64),
    Top(i64),
    /// What the examples use, times this.
    Seen(i64),
    /// Around a number that the problem names.
    Around(i64, i64),
}

#[derive(Clone, Copy)]
struct Bias {
    window: Window,
    distribution: Distribution,
    /// Values are multiples of this many units; or with 0, any.
    step: i64,
}

pub(super) struct Style<'a> {
    pub random: &'a mut Random,
    clues: Option<&'a Clues>,
    size: Size,
    reach: u64,
    /// For lengths within rows, whose total often has a limit of its own.
    inner_reach: u64,
    common: Bias,
    biases: Vec<Option<Bias>>,
    earlier: Vec<i64>,
}

impl<'a> Style<'a> {
    pub fn any(size: Size, clues: &'a Clues, random: &'a mut Random) -> Self {
        let reach = match size {
            Size::Small => [1, 2, 3, 3, 4, 5, 6, 8, 10, 14][random.below(10) as usize],
            Size::Medium => 12 + any_magnitude(500, random),
            Size::Large if one_in(3, random) => 300 + any_magnitude(30_000, random),
            Size::Large => u64::MAX,
        };
        let common = Bias::any(clues, random);
        let inner_reach =
            if size != Size::Small && one_in(2, random) { random.below(3) } else { reach };
        Self { clues: Some(clues), size, reach, inner_reach, common, ..Self::plain(random) }
    }

    /// Small lengths, and values that are uniform over all they may be.
    pub fn plain(random: &'a mut Random) -> Self {
        let common = Bias { window: Window::Whole, distribution: Distribution::Uniform, step: 0 };
        Self {
            random,
            clues: None,
            size: Size::Small,
            reach: 3,
            inner_reach: 3,
            common,
            biases: Vec::new(),
            earlier: Vec::new(),
        }
    }

    /// `room` is the number of rows that there is space for.
    pub fn length(&mut self, span: Span, room: u64, is_outermost: bool) -> i64 {
        let last =
            span.last().min(if is_outermost { self.reach } else { self.inner_reach }).min(room);
        let offset = match self.size {
            Size::Large if is_outermost && !one_in(4, self.random) => {
                last - up_to(last.min(8), self.random) / 7
            }
            Size::Large if one_in(3, self.random) => last,
            Size::Large => any_magnitude(last, self.random),
            Size::Medium if !is_outermost || one_in(4, self.random) => {
                any_magnitude(last, self.random)
            }
            // Some lengths go further, so that small graphs can be dense.
            _ if one_in(8, self.random) => {
                up_to(span.last().min(room).min(3 * self.reach), self.random)
            }
            _ => up_to(last, self.random).max(up_to(last, self.random)),
        };
        span.low + offset as i64
    }

    fn bias(&mut self, slot: SlotId) -> Bias {
        self.biases.resize(self.biases.len().max(slot + 1), None);
        *self.biases[slot].get_or_insert_with(|| match self.clues {
            Some(clues) if one_in(3, self.random) => Bias::any(clues, self.random),
            _ => self.common,
        })
    }

    /// Gives up narrow biases, by and by, when they keep giving the same row.
    pub fn spread(&mut self, attempt: u32) {
        for bias in self.biases.iter_mut().flatten().filter(|_| attempt % 4 == 3) {
            let window = match bias.window {
                Window::Narrow(far) if attempt < 12 => {
                    Window::Narrow(far.saturating_mul(2).min(1 << 40))
                }
                _ => Window::Whole,
            };
            *bias = Bias { window, distribution: Distribution::Uniform, step: 0 };
            self.inner_reach = self.inner_reach.saturating_add(1);
        }
    }

    pub fn pattern(&mut self, rows: usize) -> Pattern {
        if self.clues.is_some() { Pattern::any(rows, self.random) } else { Pattern::None }
    }

    pub fn value(&mut self, id: SlotId, slot: &Slot, span: Span) -> i64 {
        let Bias { window, distribution, step } = self.bias(id);
        if slot.kind.is_symbol() {
            let last = slot.symbols.len() as i64 - 1;
            // Any few symbols may be the ones that matter, so the list starts anywhere.
            let (high, turn) = match window {
                Window::Narrow(few) | Window::Top(few) => (last.min(few), few),
                Window::Around(turn, few) => (last.min(few), turn),
                _ => (last, 0),
            };
            let index = distribution.value(Span { low: 0, high }, &[], self.random);
            return slot.symbols[((index + turn) % (last + 1)) as usize];
        }
        let step = step.saturating_mul(slot.kind.unit()).max(1);
        let inward = |span: Span, step: i64| {
            Span::new(
                span.low.saturating_add(step - 1).div_euclid(step),
                span.high.div_euclid(step),
            )
        };
        let (steps, step) = inward(span, step)
            .filter(|steps| steps.last() > 0)
            .map_or((span, 1), |steps| (steps, step));
        let around = |middle: i64, far: i64| {
            let middle = steps.clamp(middle);
            Span { low: steps.clamp(middle - far), high: steps.clamp(middle + far) }
        };
        let window = match window {
            Window::Whole => steps,
            Window::Narrow(far) => around(0, far),
            Window::Top(far) => around(steps.high, far),
            Window::Around(middle, far) => {
                around(middle.saturating_mul(slot.kind.unit()) / step, far)
            }
            Window::Seen(times) => {
                let [low, high] = [slot.seen.low.min(0), slot.seen.high]
                    .map(|end| steps.clamp(end.saturating_mul(times) / step));
                Span { low: low.min(high), high }
            }
        };
        let value = step
            * distribution.value(window, if step == 1 { &self.earlier } else { &[] }, self.random);
        if self.earlier.len() < 64 {
            self.earlier.push(value);
        }
        value
    }
}

impl Bias {
    fn any(clues: &Clues, random: &mut Random) -> Self {
        let few = [1, 2, 3, 4, 6, 10, 20, 100][random.below(8) as usize];
        let named = clues.numbers.iter().nth(up_to(clues.numbers.len() as u64, random) as usize);
        let window = match (random.below(16), named) {
            (0..=5, _) => Window::Narrow(few),
            (6..=8, _) => Window::Seen(1 + random.below(3) as i64),
            (9, _) => Window::Top(few),
            (10, Some(&number)) => Window::Around(number, few),
            _ => Window::Whole,
        };
        let is_uniform = !matches!(window, Window::Whole) && !one_in(3, random);
        let distribution =
            if is_uniform { Distribution::Uniform } else { Distribution::any(random) };
        let step = match named {
            Some(&number) if one_in(12, random) => number,
            _ => i64::from(one_in(3, random)),
        };
        Self { window, distribution, step }
    }
}
