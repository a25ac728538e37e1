//! The commands, one a file.

mod batch;
mod chain;
mod info;
mod multi;
mod pow;
mod speed;
mod study;
mod table;

use clap::CommandFactory;

use crate::args::{Cli, Command, Table};
use crate::failure::Result;
use crate::output;

pub fn run(command: Command) -> Result<()> {
    match command {
        Command::Pow(args) => pow::run(&args),
        Command::Batch(args) => batch::run(&args),
        Command::Multi(args) => multi::run(&args),
        Command::Table(Table::Build(args)) => table::build(&args),
        Command::Table(Table::Info { file }) => table::info(&file),
        Command::Chain(args) => chain::run(&args),
        Command::Study(args) => study::run(&args),
        Command::Speed => speed::run(),
        Command::Info => info::run(),
        Command::Completions { shell } => {
            // Through memory, because clap_complete panics if a write fails.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "powmill", &mut script);
            output::print(script)
        }
    }
}
