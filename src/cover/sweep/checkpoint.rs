//! A sweep's state in a checkpoint. It names its own order and layout, so a version that would
//! plan the sweep otherwise can still finish it. `docs/formats.md` has the layout.

use std::io::{self, Read, Write};
use std::sync::Arc;

use super::count::Finished;
use super::layer::{Codec, LayerBuilder};
use super::layout::{Field, LOW_BITS, Layout};
use super::plan::{Component, HalfTurn, Plan};
use super::spill::Spilled;
use super::stored::Stored;
use super::sweeper::Progress;
use crate::search::run::Slot;
use crate::search::run::wire::{ReadWire, WriteWire, nonsense};
use crate::search::{Run, Stop};

pub(super) struct Resumed {
    pub finished: Finished,
    pub progress: Progress,
    pub stored: Stored,
}

pub(super) fn write(
    out: &mut dyn Write,
    finished: &Finished,
    progress: &Progress,
    stored: &Stored,
    run: &Run,
) -> io::Result<()> {
    let (plan, fields) = (&progress.plan, progress.layout.fields().iter());
    let fields: Vec<u32> =
        fields.flat_map(|&(item, field)| [item, field.word as u32, field.shift]).collect();
    let place = [plan.component.name(), progress.stage, progress.layout.words() as u32];
    let turn = plan.turn.as_ref().map_or(&[][..], |turn| &turn.items);
    out.write_big(&finished.product)?;
    for list in [&finished.names[..], &place, &plan.order, turn, &fields] {
        out.write_numbers(list.iter().map(|&number| number.into()))?;
    }
    stored.for_each(run, &mut |layer| layer.write(out))?;
    Codec::write_end(out)
}

/// This rank's share of the saved state, if there is one.
pub(super) fn load(slot: &Slot, plans: &[Arc<Plan>], run: &Run) -> Result<Option<Resumed>, Stop> {
    let free = if run.scratch_folder().is_some() { Some(run.common_memory_left()?) } else { None };
    let spill = |progress: &Progress| free.map(|free| Spilled::new(progress, 16 * free, free, run));
    let (mut loaded, mut spilled) = (None, None);
    slot.load_shares(&mut |input, share| {
        let (finished, progress) = read_progress(input, plans)?;
        let (codec, mut numbers) = (progress.codec(run), 0..);
        let builder = LayerBuilder::new(codec.high_words, run)?;
        let (_, progress, builder) = loaded.get_or_insert((finished, progress, builder));
        codec.read(input, &mut |block| {
            if numbers.next().is_some_and(|number| share.holds(number)) {
                builder.push(block)?;
            }
            if free.is_some_and(|free| builder.bytes() > free / 2) {
                spilled = spilled.take().map(Ok).or_else(|| spill(progress)).transpose()?;
                spilled.iter_mut().try_for_each(|spilled| spilled.add(&builder.take(run)?, run))?;
            }
            Ok(())
        })
    })?;
    let Some((finished, progress, builder)) = loaded else { return Ok(None) };
    if run.on_any_rank(spilled.is_some())? && spilled.is_none() {
        spilled = spill(&progress).transpose()?;
    }
    let stored = match (spilled, builder.finish()?) {
        (Some(mut spilled), last) => spilled.add(&last, run).map(|()| Stored::Disk(spilled))?,
        (None, layer) => Stored::Memory(layer.merged(run)?),
    };
    Ok(Some(Resumed { finished, progress, stored }))
}

fn read_progress(input: &mut dyn Read, plans: &[Arc<Plan>]) -> io::Result<(Finished, Progress)> {
    let product = input.read_big()?;
    let mut list = || -> io::Result<Vec<u32>> {
        input
            .read_numbers()?
            .into_iter()
            .map(|number| number.try_into().map_err(|_| nonsense()))
            .collect()
    };
    let (names, place, order, turn, fields) = (list()?, list()?, list()?, list()?, list()?);
    let [name, stage, words] = place[..] else { return Err(nonsense()) };
    let mut components = plans.iter().map(|plan| &plan.component);
    let component = components.find(|component| component.name() == name).ok_or_else(nonsense)?;
    let plan = plan(component, order, turn).ok_or_else(nonsense)?;
    let layout = layout(&plan, stage, words as usize, &fields).ok_or_else(nonsense)?;
    Ok((Finished { names, product }, Progress::new(Arc::new(plan), stage, layout)))
}

fn plan(component: &Arc<Component>, order: Vec<u32>, turn: Vec<u32>) -> Option<Plan> {
    let mut sorted = order.clone();
    sorted.sort_unstable();
    if !sorted.into_iter().eq(0..component.primary_count as u32) {
        return None;
    }
    if turn.is_empty() {
        Some(Plan::new(component, order, None))
    } else {
        HalfTurn::new(component, turn)?.plan(component, order)
    }
}

/// `fields` holds an item, its word and its shift for each item of the frontier.
fn layout(plan: &Plan, stage: u32, words: usize, fields: &[u32]) -> Option<Layout> {
    let fields = fields.as_chunks::<3>().0;
    let mut frontier = plan.frontier((stage <= plan.stage_count()).then_some(stage)?);
    frontier.sort_unstable();
    if !fields.iter().map(|field| field[0]).eq(frontier)
        || !(2..=plan.width as usize + 2).contains(&words)
    {
        return None;
    }
    let mut layout = Layout::with_words(words);
    for &[item, word, shift] in fields {
        let field = Field {
            word: word as usize,
            shift,
            bits: plan.component.kind(item).bits(),
            rank: plan.ranks[item as usize],
        };
        let room = if field.is_low() { LOW_BITS } else { u64::BITS };
        (field.word < words && shift < room && shift + field.bits <= room)
            .then(|| layout.assign(item, field))?;
    }
    Some(layout)
}
