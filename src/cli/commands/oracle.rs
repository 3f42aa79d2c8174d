#[derive(clap::Args)]
pub(in crate::cli) struct Oracle {}

impl Oracle {
    pub fn run(self) -> crate::cli::exit::Outcome {
        Err(crate::text::InputError::new("not built yet").into())
    }
}
