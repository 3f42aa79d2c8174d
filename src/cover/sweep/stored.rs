//! Where a count's layer is, or this rank's part of it.

use super::join::Complement;
use super::layer::{Layer, Size};
use super::products::Products;
use super::spill::Spilled;
use super::sweeper::Progress;
use crate::search::{Run, Stop};

pub(super) enum Stored {
    Memory(Layer),
    Disk(Spilled),
}

impl Stored {
    pub fn size(&self) -> Size {
        match self {
            Self::Memory(layer) => layer.size,
            Self::Disk(spilled) => spilled.size(),
        }
    }

    /// Visits it a chunk at a time.
    pub fn for_each<E: From<Stop>>(
        &self,
        run: &Run,
        visit: &mut dyn FnMut(&Layer) -> Result<(), E>,
    ) -> Result<(), E> {
        match self {
            Self::Memory(layer) => visit(layer),
            Self::Disk(spilled) => spilled.layers(run).try_for_each(|layer| visit(&layer?)),
        }
    }

    /// For a last layer: the answers, if it ends half a sweep.
    pub fn join(&self, progress: &Progress, run: &Run) -> Result<Option<Products>, Stop> {
        let turn = progress.plan.turn.as_ref().filter(|_| self.size().states > 0);
        let join = |turn| match (self, Complement::new(progress, turn)) {
            (Self::Memory(layer), complement) => complement.join(layer, layer, run),
            (Self::Disk(spilled), complement) => spilled.join(&complement, run),
        };
        turn.map(join).transpose()
    }
}
