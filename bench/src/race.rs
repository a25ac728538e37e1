//! Running contenders in turn on the same cases, and checking that they agree.

use std::time::Instant;

use powmill_testkit::BigUint;

use crate::Result;
use crate::case::{Case, Source};

/// What one contender made of some cases. Converting to and from its own number type is not timed.
pub struct Turn {
    pub seconds: f64,
    pub results: Vec<BigUint>,
}

pub type Contender = Box<dyn FnMut(&[Case]) -> Result<Turn>>;

/// The seconds that `work` takes, and its result.
pub fn timed<T>(work: impl FnOnce() -> T) -> (f64, T) {
    let start = Instant::now();
    let result = std::hint::black_box(work());
    (start.elapsed().as_secs_f64(), result)
}

/// Which of a round's cases a contender computes.
#[derive(Clone, Copy)]
pub enum Share {
    All,
    /// An evenly spread sample of about this many, for a contender far slower than the first.
    Sample(usize),
    /// The same, but the first round takes up to 256, to check more of the results.
    CheckingSample(usize),
    /// A sample, in only as many rounds as fit a tenth of a second.
    Glimpse(usize),
}

pub struct Entry {
    pub name: String,
    contender: Contender,
    share: Share,
    /// Seconds a case, round by round.
    times: Vec<f64>,
    spent: f64,
}

impl Entry {
    pub fn new(name: impl Into<String>, contender: Contender, share: Share) -> Self {
        Self { name: name.into(), contender, share, times: Vec::new(), spent: 0.0 }
    }

    /// The median seconds a case.
    pub fn time(&self) -> f64 {
        median(self.times.clone())
    }

    /// The median, over the rounds, of how many times as fast as `other` it was.
    pub fn speed_over(&self, other: &Self) -> f64 {
        median(self.times.iter().zip(&other.times).map(|(own, other)| other / own).collect())
    }

    /// Takes this round's turn; returns each result with the index of its case.
    fn take_turn(&mut self, cases: &[Case], round: usize) -> Result<Vec<(usize, BigUint)>> {
        let count = match self.share {
            Share::All => cases.len(),
            Share::Glimpse(_) if self.spent > 0.1 => return Ok(Vec::new()),
            Share::CheckingSample(count) if round == 0 => count.max(256),
            Share::Sample(count) | Share::CheckingSample(count) | Share::Glimpse(count) => count,
        };
        let stride = (cases.len() / count).max(1);
        let indices = (round % stride..cases.len()).step_by(stride);
        let sample: Vec<_> = indices.clone().map(|index| cases[index].clone()).collect();
        let turn = (self.contender)(&sample).map_err(|error| format!("{}: {error}", self.name))?;
        if turn.results.len() != sample.len() {
            return Err(format!(
                "{} gave {} results for {} cases",
                self.name,
                turn.results.len(),
                sample.len()
            )
            .into());
        }
        self.times.push(turn.seconds / sample.len() as f64);
        self.spent += turn.seconds;
        Ok(indices.zip(turn.results).collect())
    }
}

fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    (values[(values.len() - 1) / 2] + values[values.len() / 2]) / 2.0
}

/// Runs rounds of `count` new cases for about `seconds`. Fails if any two results differ.
///
/// There is no warm-up: a first round that is short enough for it to matter falls outside the median.
pub fn race(entries: &mut [&mut Entry], source: &mut Source, count: usize, seconds: f64) -> Result<()> {
    let start = Instant::now();
    for round in 0.. {
        let cases = source.cases(count);
        let mut agreed: Vec<Option<(usize, BigUint)>> = vec![None; count];
        // Each round starts with a different contender, so that none always follows the same one.
        for turn in (0..entries.len()).cycle().skip(round % entries.len()).take(entries.len()) {
            for (index, result) in entries[turn].take_turn(&cases, round)? {
                let (first, expected) = agreed[index].get_or_insert_with(|| (turn, result.clone()));
                if *expected != result {
                    let (a, b, case) = (&entries[*first].name, &entries[turn].name, &cases[index]);
                    let Case { base, exp, modulus } = case;
                    return Err(
                        format!("{a} and {b} disagree on {base:#x} ^ {exp:#x} mod {modulus:#x}").into()
                    );
                }
            }
        }
        // Slow rows overrun their time to get more rounds, but only so far.
        let (rounds, overrun) = (round + 1, start.elapsed().as_secs_f64() / seconds);
        if [(9, 1.0), (5, 4.0), (3, 10.0), (1, 20.0)]
            .iter()
            .any(|&(least, limit)| rounds >= least && overrun > limit)
        {
            break;
        }
    }
    Ok(())
}
