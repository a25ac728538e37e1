//! The peak memory of `powmill batch` on a long stream.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, Command, Stdio};

use crate::case::{Case, Mode, Source};
use crate::peers::gmp;
use crate::race::timed;
use crate::report::{Report, Verdict, microseconds};
use crate::{Result, command, machine};

/// The stream repeats this many different rows.
const BLOCK: usize = 1000;

pub fn run(report: &mut Report) -> Result<()> {
    let note = "\
`powmill batch --hex` on every core, reading rows of three 256-bit numbers from a pipe. The peak is the resident
set's high-water mark, which Linux reports.";
    report.table("Memory", note, &["", "time a row", "peak MB"]);
    let sizes = if report.quick { [20_000, 200_000] } else { [1_000_000, 10_000_000] };
    let mut first_peak = None;
    for rows in sizes {
        let label = format!("256/256, {rows} rows");
        if !report.wants(&label) {
            continue;
        }
        let executable = command::build()?;
        let (seconds, peak) = timed(|| stream(&executable, rows));
        let peak = peak?;
        // Two runs of the same length differ by a few pages, so "no higher" needs a margin.
        let verdict = peak.filter(|_| !report.quick).map(|peak| match first_peak {
            None => Verdict { target: "under 100".into(), met: peak < 100.0 },
            Some(first) => Verdict { target: "at most 5% more".into(), met: peak <= 1.05 * first },
        });
        first_peak = peak;
        let peak = peak.map_or("not measured".into(), |peak| format!("{peak:.1}"));
        report.row(&label, &[microseconds(seconds / rows as f64), peak], verdict)?;
    }
    Ok(())
}

/// Pipes `rows` rows through the command and checks every result; returns its peak in megabytes.
fn stream(executable: &Path, rows: usize) -> Result<Option<f64>> {
    let cases = Source { modulus: None, ..Source::new(256, 256) }.cases(BLOCK);
    let block: String =
        cases.iter().map(|Case { base, exp, modulus }| format!("{base:x},{exp:x},{modulus:x}\n")).collect();
    let results = gmp::powers(Mode::VariableTime)(&cases)?.results;
    let expected: Vec<_> = results.iter().map(|result| format!("{result:x}\n")).collect();

    let mut child = Command::new(executable)
        .args(["batch", "--hex"])
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .spawn()?;
    let mut input = child.stdin.take().ok_or("no pipe to the command")?;
    let writer =
        std::thread::spawn(move || (0..rows / BLOCK).try_for_each(|_| input.write_all(block.as_bytes())));
    let peak = check_output(&mut child, &expected, rows);
    let status = child.wait()?;
    if !status.success() {
        return Err(format!("powmill batch failed: {status}").into());
    }
    let peak = peak?;
    writer.join().map_err(|_| "writing the rows panicked")??;
    Ok(peak)
}

fn check_output(child: &mut Child, expected: &[String], rows: usize) -> Result<Option<f64>> {
    let mut output = BufReader::new(child.stdout.take().ok_or("no pipe from the command")?);
    let (mut line, mut peak) = (String::new(), None);
    for row in 0..rows {
        line.clear();
        output.read_line(&mut line)?;
        if line != expected[row % BLOCK] {
            return Err(format!("powmill batch and GMP disagree on row {}", row + 1).into());
        }
        // It must be read while the child lives: what `wait` reports also counts this process's memory.
        if row % (2 * BLOCK) == 0 {
            peak = high_water_megabytes(child).or(peak);
        }
    }
    Ok(peak)
}

fn high_water_megabytes(child: &Child) -> Option<f64> {
    let field = machine::proc_field(&format!("/proc/{}/status", child.id()), "VmHWM")?;
    Some(field.strip_suffix(" kB")?.parse::<f64>().ok()? * 1024.0 / 1e6)
}
