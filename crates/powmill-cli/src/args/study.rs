//! The arguments of `powmill study`.

use std::path::PathBuf;

use clap::Args;
use clap::builder::PossibleValuesParser;
use powmill_lab::study::NAMES;

use super::settings::size;

#[derive(Args)]
pub struct Study {
    /// One study, or all of them
    #[arg(value_parser = PossibleValuesParser::new(NAMES.iter().copied().chain(["all"])))]
    pub name: String,
    /// The folder for report.html and the CSV and SVG files; it is made if need be
    #[arg(short, long, value_name = "DIR")]
    pub output: PathBuf,
    /// Take fewer samples, so that all the studies run in under 50 seconds
    #[arg(long)]
    pub quick: bool,
    /// The most memory for one fixed-base table; larger ones are skipped [default: 64MiB]
    #[arg(long, value_name = "SIZE", value_parser = size)]
    pub memory: Option<usize>,
}
