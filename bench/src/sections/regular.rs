//! Half-size splitting against the two ladders.

use powmill::{Modulus, Natural, Operand, Options};
use powmill_lab::{Regular, Setup};

use crate::Result;
use crate::case::Source;
use crate::ours::{column, turn};
use crate::race::{Contender, Entry, Share, race};
use crate::report::{Report, Verdict, microseconds};

/// Each rival, and the hundredths of its time that the split must save.
const RIVALS: [(Regular, f64); 2] = [(Regular::Ladder, 25.0), (Regular::LadderCm, 14.0)];

pub fn run(report: &mut Report) -> Result<()> {
    let note = "\
One power through `powmill_lab::Setup`, with a secret exponent as long as the modulus. All three methods run on the
same kernels, and the time of `half-split` includes the split and the inverse that it needs.";
    report.table("Half-size splitting", note, &["", "half-split", "rival", "time saved"]);
    for bits in [2040, 3070, 4090] {
        for (rival, target) in RIVALS {
            let label = format!("{bits}/{bits}, against {rival}");
            if !report.wants(&label) {
                continue;
            }
            let mut source = Source::new(bits, bits);
            let modulus = Modulus::new(Natural::from(&source.case().modulus))?;
            let [mut split, mut rival] = [Regular::HalfSplit, rival]
                .map(|method| Entry::new(method.name(), powers(method, modulus.clone(), bits), Share::All));
            // The margins are a point or two, so these rows take more rounds than most.
            race(&mut [&mut split, &mut rival], &mut source, 1, 4.0 * report.seconds_per_row())?;

            // Rounded down, so that a missed target never looks met.
            let saved = (1000.0 * (1.0 - rival.speed_over(&split))).floor() / 10.0;
            let cells = [microseconds(split.time()), microseconds(rival.time()), format!("{saved:.1}%")];
            report.row(
                &label,
                &cells,
                Some(Verdict { target: format!("{target}%"), met: saved >= target }),
            )?;
        }
    }
    Ok(())
}

fn powers(method: Regular, modulus: Modulus, bits: usize) -> Contender {
    let options = Options::new().threads(1).public(Operand::Base).public(Operand::Modulus).exp_bits(bits);
    let setup = Setup::new(&options).regular(method);
    Box::new(move |cases| {
        let (bases, exps) = (column(cases, |case| &case.base), column(cases, |case| &case.exp));
        turn(cases.len(), |results| {
            for (base, exp) in bases.iter().zip(&exps) {
                results.push(setup.pow(base, exp, &modulus)?);
            }
            Ok(())
        })
    })
}
