//! The man page, made from the definitions that `--help` uses.

use std::io::{self, Write};

use clap::{Args, Command, CommandFactory};
use roff::{Roff, bold, italic, roman};

use crate::Arguments;
use crate::exit::{Done, Outcome};

/// Print the man page
#[derive(Args)]
#[command(after_help = "Example:\n  wantam man > ~/.local/share/man/man1/wantam.1")]
pub(crate) struct Man {}

impl Man {
    /// One page: every verb, then the flags that they share, then every family once.
    pub fn run(self) -> Outcome {
        let mut root = Arguments::command().disable_help_subcommand(true);
        root.build();
        let mut page = Roff::new();
        page.control("TH", ["WANTAM", "1", "\"\"", root.render_version().trim()]);
        page.control("SH", ["NAME"]).text([roman(format!("wantam - {}", about(&root)))]);
        page.control("SH", ["SYNOPSIS"]).text([bold("wantam "), italic("COMMAND ARGUMENTS")]);

        let is_shared = |argument: &&clap::Arg| argument.get_help_heading() == Some("Run");
        page.control("SH", ["COMMANDS"]);
        for command in root.get_subcommands().filter(|command| !command.is_hide_set()) {
            describe(&mut page, command, command.get_arguments().filter(|flag| !is_shared(flag)));
        }
        if let Some(verb) = root.find_subcommand("count") {
            page.control("SH", ["FLAGS OF ANY RUN"]);
            list_arguments(&mut page, verb.get_arguments().filter(is_shared));
            page.control("SH", ["FAMILIES"]);
            for family in verb.get_subcommands() {
                let own = family.get_arguments().filter(|argument| !argument.is_global_set());
                describe(&mut page, family, own);
            }
        }
        if let Some(notes) = root.get_after_long_help().or(root.get_after_help()) {
            page.control("SH", ["NOTES"]);
            verbatim(&mut page, &notes.to_string());
        }
        io::stdout().write_all(page.render().as_bytes())?;
        Ok(Done::Success)
    }
}

fn about(command: &Command) -> String {
    command.get_long_about().or(command.get_about()).map(ToString::to_string).unwrap_or_default()
}

fn describe<'a>(
    page: &mut Roff,
    command: &Command,
    arguments: impl Iterator<Item = &'a clap::Arg>,
) {
    page.control("SS", [command.get_name()]).text([roman(about(command))]);
    verbatim(page, &command.clone().render_usage().to_string());
    list_arguments(page, arguments);
    if let Some(examples) = command.get_after_long_help().or(command.get_after_help()) {
        verbatim(page, &examples.to_string());
    }
}

fn list_arguments<'a>(page: &mut Roff, arguments: impl Iterator<Item = &'a clap::Arg>) {
    for argument in
        arguments.filter(|argument| !argument.is_hide_set() && argument.get_id() != "help")
    {
        let help = argument.get_long_help().or(argument.get_help());
        let mut help = help.map(ToString::to_string).unwrap_or_default();
        if argument.get_action().takes_values() {
            let values = argument.get_possible_values();
            let names: Vec<&str> = values.iter().map(|value| value.get_name()).collect();
            if !names.is_empty() {
                help += &format!(" [values: {}]", names.join(", "));
            }
            if let [default] = argument.get_default_values() {
                help += &format!(" [default: {}]", default.to_string_lossy());
            }
        }
        page.control("TP", []).text([bold(argument.to_string())]).text([roman(help)]);
    }
}

fn verbatim(page: &mut Roff, text: &str) {
    page.control("PP", []).control("nf", []);
    for line in text.lines() {
        page.text([roman(line)]);
    }
    page.control("fi", []);
}
