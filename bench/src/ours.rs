//! powmill's calls, as contenders.

use powmill::{Batch, Error, Modulus, Natural, Options, Row};
use powmill_testkit::BigUint;

use crate::Result;
use crate::case::{Case, Mode};
use crate::race::{Contender, Turn, timed};

/// One thread, in `mode`.
pub fn options(mode: Mode) -> Options {
    let options = Options::new().threads(1);
    if mode == Mode::VariableTime { options.vartime() } else { options }
}

/// Where the `Modulus` of a call comes from.
#[derive(Clone)]
pub enum Context {
    /// The same one in every call, which keeps what it has precomputed.
    Prepared(Modulus),
    /// Made on the clock from this number, by this function.
    New(Natural, fn(Natural) -> std::result::Result<Modulus, Error>),
}

impl Context {
    pub fn new(modulus: &BigUint) -> Self {
        Self::New(modulus.into(), Modulus::new)
    }

    pub fn prepared(&self) -> Result<Self> {
        Ok(Self::Prepared(self.with(|modulus| Ok(modulus.clone()))?))
    }

    #[inline]
    pub fn with<T>(&self, call: impl FnOnce(&Modulus) -> Result<T>) -> Result<T> {
        match self {
            Self::Prepared(modulus) => call(modulus),
            Self::New(number, make) => call(&make(number.clone())?),
        }
    }
}

pub fn column(cases: &[Case], operand: fn(&Case) -> &BigUint) -> Vec<Natural> {
    cases.iter().map(|case| operand(case).into()).collect()
}

/// Times `work`, which pushes its results.
pub fn turn(count: usize, work: impl FnOnce(&mut Vec<Natural>) -> Result<()>) -> Result<Turn> {
    let mut results = Vec::with_capacity(count);
    let (seconds, outcome) = timed(|| work(&mut results));
    outcome.map(|()| Turn { seconds, results: results.iter().map(BigUint::from).collect() })
}

/// One call for each case.
pub fn powers(context: Context, options: Options) -> Contender {
    Box::new(move |cases| {
        let (bases, exps) = (column(cases, |case| &case.base), column(cases, |case| &case.exp));
        turn(cases.len(), |results| {
            for (base, exp) in bases.iter().zip(&exps) {
                results.push(context.with(|modulus| Ok(modulus.pow_with(base, exp, &options)?))?);
            }
            Ok(())
        })
    })
}

/// A new `Batch` for each `size` cases. Rows share the base if it is the same in all of them.
pub fn batches(context: Context, options: Options, size: usize) -> Contender {
    Box::new(move |cases| {
        let (bases, exps) = (column(cases, |case| &case.base), column(cases, |case| &case.exp));
        let shared = cases.iter().all(|case| case.base == cases[0].base).then(|| &bases[0]);
        turn(cases.len(), |results| {
            bases.chunks(size).zip(exps.chunks(size)).try_for_each(|(bases, exps)| {
                context.with(|modulus| {
                    let rows = bases
                        .iter()
                        .zip(exps)
                        .map(|(base, exp)| Row::new(shared.unwrap_or(base), exp, modulus));
                    run_batch(rows, &options, results)
                })
            })
        })
    })
}

/// One `Batch` of all the cases, each with a modulus of its own that is made on the clock.
pub fn batch_of_moduli(options: Options) -> Contender {
    Box::new(move |cases| {
        let (bases, exps) = (column(cases, |case| &case.base), column(cases, |case| &case.exp));
        let moduli = column(cases, |case| &case.modulus);
        turn(cases.len(), |results| {
            let moduli = moduli.into_iter().map(Modulus::new).collect::<std::result::Result<Vec<_>, _>>()?;
            let rows = bases
                .iter()
                .zip(&exps)
                .zip(&moduli)
                .map(|((base, exp), modulus)| Row::new(base, exp, modulus));
            run_batch(rows, &options, results)
        })
    })
}

fn run_batch<'a>(
    rows: impl Iterator<Item = Row<'a>>,
    options: &Options,
    results: &mut Vec<Natural>,
) -> Result<()> {
    for result in Batch::new(options)?.run(&rows.collect::<Vec<_>>())? {
        results.push(result?);
    }
    Ok(())
}
