#[derive(clap::Subcommand)]
pub(in crate::cli) enum ChoicesArguments {
    Subsets,
}

impl ChoicesArguments {
    pub(super) fn build(&self, _: crate::cover::Engine, _: &crate::search::Run) -> super::Built {
        Err(crate::text::InputError::new("not built yet"))
    }
}
