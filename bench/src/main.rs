//! Times powmill beside GMP and OpenSSL, and prints the report that docs/performance.md holds.

mod case;
mod chart;
mod command;
mod contest;
mod limit;
mod machine;
mod ours;
mod peers;
mod race;
mod report;
mod sections;

use std::process::ExitCode;

use report::Report;
use sections::SECTIONS;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

fn usage() -> String {
    let sections: Vec<_> = SECTIONS.iter().map(|section| section.name).collect();
    format!(
        "usage: cargo xtask bench [--quick] [FILTER]...\n\n\
         A filter that is part of a section's name picks that section: {}.\n\
         Any other picks the rows that contain it, as in `single batch 2048 4096`.\n\
         --quick takes too few rounds for its figures to be quoted.\n\
         --chart measures nothing, and redraws the README's chart from docs/performance.md.",
        sections.join(", ")
    )
}

fn run() -> Result<()> {
    let (flags, filters): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).map(|word| word.to_lowercase()).partition(|word| word.starts_with("--"));
    match flags.iter().find(|&flag| flag != "--quick") {
        Some(flag) if flag == "--help" => return report::print(usage()),
        Some(flag) if flag == "--chart" => return chart::draw(),
        Some(flag) => return Err(format!("unknown option {flag}\n{}", usage()).into()),
        None => {}
    }
    let (section_filters, row_filters): (Vec<_>, Vec<_>) =
        filters.into_iter().partition(|filter| SECTIONS.iter().any(|section| section.name.contains(filter)));

    let mut report = Report::new(!flags.is_empty(), row_filters);
    report::print(machine::describe(report.quick)?)?;
    for section in SECTIONS.iter().filter(|section| report::passes(section.name, &section_filters)) {
        (section.run)(&mut report)?;
    }
    report.finish()
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
