//! Thresholds that tests can shrink, so that a tiny problem takes the paths of a huge one.

use super::Run;

/// Which value of each [`Threshold`] a run uses.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Scale {
    is_miniature: bool,
}

/// A size at which the code changes its method. No answer depends on it.
#[derive(Clone, Copy)]
pub(crate) struct Threshold<T> {
    pub full: T,
    pub miniature: T,
}

impl<T> Threshold<T> {
    pub fn at(self, scale: Scale) -> T {
        if scale.is_miniature { self.miniature } else { self.full }
    }
}

impl Run {
    pub(crate) fn scale(&self) -> Scale {
        self.scale
    }
}

#[cfg(test)]
impl Run {
    pub(crate) fn miniature() -> Self {
        Self { scale: Scale { is_miniature: true }, ..Self::new() }
    }

    /// A new run at each scale.
    pub(crate) fn each_scale() -> [Self; 2] {
        [Self::miniature(), Self::new()]
    }
}
