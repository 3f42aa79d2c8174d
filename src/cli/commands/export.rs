#[derive(clap::Args)]
pub(in crate::cli) struct Export {}

impl Export {
    pub fn run(self) -> crate::cli::exit::Outcome {
        Err(crate::text::InputError::new("not built yet").into())
    }
}
