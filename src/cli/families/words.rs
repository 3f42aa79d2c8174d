#[derive(clap::Args)]
pub(in crate::cli) struct WordsArguments {}

impl WordsArguments {
    pub(super) fn build(&self, _: crate::cover::Engine, _: &crate::search::Run) -> super::Built {
        Err(crate::text::InputError::new("not built yet"))
    }
}
