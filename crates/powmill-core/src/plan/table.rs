//! Choosing a fixed-base scheme: the least time to build a table and use it, within the budget.

use alloc::vec::Vec;

use super::cost::{self, Costs, Engine, Time};
use super::recipe::{fits, over_budget};
use crate::error::{ErrorKind, Result, fail};
use crate::method::Method;
use crate::options::{Calls, Operand, Options};
use crate::pow::count::Count;
use crate::pow::fixed_base::bgmw::Bgmw;
use crate::pow::fixed_base::comb::{Comb, MAX_TEETH};
use crate::pow::fixed_base::digits::{MAX_RADIX, Positional};
use crate::pow::fixed_base::m0m1::M0m1;
use crate::pow::fixed_base::radix::Radix;
use crate::pow::fixed_base::recoding::Pair;
use crate::pow::fixed_base::{AnyScheme, Workload};

/// Which forms of a table are kept. Scalar and lane rings cannot read each other's.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Copies {
    /// For single powers.
    pub scalar: bool,
    /// For batches.
    pub lanes: bool,
}

/// A table to build.
#[derive(Clone, Copy, Debug)]
pub struct Choice {
    /// The method and its parameters.
    pub scheme: AnyScheme,
    /// The forms to keep.
    pub copies: Copies,
    /// The time to build it and compute the powers.
    pub time: Time,
}

/// What a table is for.
pub struct Demand<'a> {
    options: &'a Options,
    bits: usize,
    uses: u64,
    calls: Calls,
    scalar: (Engine, Costs),
    /// The vector engine for as many powers as there are, if there is one.
    vector: Option<(Engine, Costs)>,
}

/// Refuses parameters that no exponent length would make valid.
pub fn check_parameters(method: Method) -> Result<()> {
    match method {
        Method::Radix { radix } | Method::Bgmw { radix } => Positional::new(radix.unwrap_or(2), 1).map(drop),
        Method::Comb { teeth, blocks } => Comb::new(teeth.unwrap_or(1), blocks.unwrap_or(1), 1).map(drop),
        Method::M0m1 { m0: Some(m0), m1 } => Pair::new(m0, m1.unwrap_or(2)).map(drop),
        Method::M0m1 { m0: None, m1: Some(m1) } => Pair::new(next_suitable(m1, m1), m1).map(drop),
        _ => Ok(()),
    }
}

/// The least `m0` from `least` up that suits `m1`, or one too large to be valid.
fn next_suitable(least: u32, m1: u32) -> u32 {
    (least.max(m1)..=MAX_RADIX).find(|&m0| Pair::suits(m0, m1)).unwrap_or(u32::MAX)
}

/// Just `named`, or else the numbers from `least` to `most` with `2^detail` to each doubling.
fn ladder(named: Option<u32>, least: u32, most: u32, detail: u32) -> impl Iterator<Item = u32> {
    let next = move |&value: &u32| {
        Some(value + (1 << value.ilog2().saturating_sub(detail)))
            .filter(|&next| named.is_none() && next <= most)
    };
    core::iter::successors(Some(named.unwrap_or(least)), next)
}

/// Work, counted as one plain squaring for each bit and use, that repays a search in full detail.
const WORTH_DETAIL: Time = 20_000_000_000;

impl<'a> Demand<'a> {
    /// For `uses` powers to exponents of `bits` bits, on `scalar` and its vector siblings.
    pub(crate) fn new(scalar: Engine, bits: usize, uses: u64, calls: Calls, options: &'a Options) -> Self {
        let vector = scalar.vectors().find(|engine| engine.lanes as u64 / 2 < uses.max(3));
        let priced = |engine: Engine| (engine, engine.costs());
        Self { options, bits, uses, calls, scalar: priced(scalar), vector: vector.map(priced) }
    }

    /// The forms that could be kept, the most useful first.
    pub fn possible_copies(&self) -> Vec<Copies> {
        let with_lanes = (self.vector.is_some() && self.calls != Calls::Single)
            .then_some(Copies { scalar: self.calls == Calls::Both, lanes: true });
        with_lanes.into_iter().chain([Copies { scalar: true, lanes: false }]).collect()
    }

    fn kept(&self, copies: Copies) -> impl Iterator<Item = (Engine, Costs)> {
        copies.scalar.then_some(self.scalar).into_iter().chain(self.vector.filter(|_| copies.lanes))
    }

    /// The size of all copies.
    pub fn bytes(&self, entries: usize, copies: Copies) -> usize {
        entries.saturating_mul(self.kept(copies).map(|(engine, _)| 8 * engine.entry_len()).sum())
    }

    /// The bytes that it needs, if they are over the budget. Its buckets count as a working table.
    pub fn excess(&self, scheme: &AnyScheme, copies: Copies) -> Option<usize> {
        let (table, buckets) = (self.bytes(scheme.entries(), copies), scheme.workload().buckets as usize);
        let bucket_bytes = self.kept(copies).map(|(_, costs)| costs.element_bytes()).max().unwrap_or(0);
        let over_in_buckets =
            (!fits(buckets, bucket_bytes, self.options)).then(|| buckets.saturating_mul(bucket_bytes));
        (table > self.options.memory).then_some(table).or(over_in_buckets)
    }

    fn build_time(&self, scheme: &AnyScheme, copies: Copies) -> Time {
        let (rows, scalar) = (scheme.rows(), self.scalar.1);
        let seeds = (rows.count * rows.pivots() as usize) as Time;
        let fill = |(engine, costs): (Engine, Costs)| {
            let groups = rows.products().div_ceil(engine.lanes) as u64 + u64::from(rows.pivots()) / 2;
            let import = if engine.lanes > 1 {
                seeds * scalar.convert() / 2 + seeds.div_ceil(engine.lanes as Time) * costs.convert()
            } else {
                0
            };
            import
                + costs.of(Count { squarings: 0, multiplications: groups })
                + Time::from(groups) * 3 * costs.copy()
        };
        scalar.of(scheme.seed_count())
            + self.kept(copies).map(fill).sum::<Time>()
            + cost::memory(self.bytes(scheme.entries(), copies))
    }

    /// The time of all the powers, given the table.
    pub fn use_time(&self, scheme: &AnyScheme, copies: Copies) -> Time {
        let on = |(engine, costs): (Engine, Costs), uses: u64| {
            Time::from(uses.div_ceil(engine.lanes as u64)) * group_time(scheme, engine, costs, self.options)
        };
        let batched = self.vector.filter(|_| copies.lanes).unwrap_or(self.scalar);
        match self.calls {
            Calls::Both => on(self.scalar, self.uses.div_ceil(2)) + on(batched, self.uses / 2),
            _ => on(batched, self.uses),
        }
    }

    /// The best scheme that the options allow. `periodic` is not chosen here: its shape depends on the base.
    pub fn choose(&self) -> Result<Choice> {
        let (method, bits) = (self.options.method, self.bits);
        let mut search = Search { demand: self, copies: self.possible_copies(), best: None, smallest: None };
        let auto = method == Method::Auto;
        let squarings = Count { squarings: (bits as u64).saturating_mul(self.uses), multiplications: 0 };
        let detail = if self.scalar.1.of(squarings) >= WORTH_DETAIL { 3 } else { 0 };
        if let Method::Comb { teeth, blocks } =
            if auto { Method::Comb { teeth: None, blocks: None } } else { method }
        {
            for teeth in teeth.map_or(1..=MAX_TEETH.min(bits as u32), |teeth| teeth..=teeth) {
                // The fewest blocks for each length of block, then the same from the other end.
                let run = bits.div_ceil(teeth as usize) as u32;
                let mut counts: Vec<u32> = ladder(blocks, 1, run.isqrt(), detail).collect();
                if blocks.is_none() {
                    counts.extend(counts.clone().iter().rev().map(|&len| run.div_ceil(len)));
                }
                if !search.ascend(
                    counts.into_iter().map(|blocks| Comb::new(teeth, blocks, bits).map(AnyScheme::Comb)),
                )? && teeth > 1
                {
                    break;
                }
            }
        }
        // In a power of two the radix method is a comb, so it adds only the sizes between.
        let positional =
            |radix| ladder(radix, 2, MAX_RADIX, detail).map(|radix| Positional::new(radix, bits));
        if let Method::Radix { radix } =
            if auto && detail > 0 { Method::Radix { radix: None } } else { method }
        {
            search.ascend(
                positional(radix).map(|digits| digits.map(|digits| AnyScheme::Radix(Radix(digits)))),
            )?;
        }
        if let Method::Bgmw { radix } = if auto && self.options.is_public(Operand::Exponent) {
            Method::Bgmw { radix: None }
        } else {
            method
        } {
            // The table shrinks as the radix grows, and past the number of bits only the buckets grow.
            for digits in positional(radix).take_while(|digits| {
                radix.is_some() || digits.as_ref().is_ok_and(|digits| digits.radix as usize <= 2 * bits)
            }) {
                search.consider(AnyScheme::Bgmw(Bgmw(digits?)));
            }
        }
        // Only by name: in the same space a comb needs fewer products, and no inverse.
        if let Method::M0m1 { m0, m1 } = method {
            for m1 in ladder(m1, 2, 16, 3).filter(|&m1| m0.is_none_or(|m0| Pair::suits(m0, m1))) {
                let suitable = ladder(m0, m1 + 1, MAX_RADIX / m1, 3)
                    .map(|least| next_suitable(least, m1))
                    .filter(|&m0| m0 <= MAX_RADIX / m1);
                search.ascend(suitable.map(|m0| M0m1::new(m0, m1, bits).map(AnyScheme::M0m1)))?;
            }
        }
        match (search.best, search.smallest) {
            (Some(best), _) => Ok(best),
            (None, Some((bytes, method))) => over_budget(method, bytes, self.options),
            (None, None) => fail(
                ErrorKind::InvalidOption,
                alloc::format!("the {} method builds no table for a fixed base", method.name()),
            ),
        }
    }

    /// The quickest way to keep a scheme that is already decided.
    pub fn keep(&self, scheme: AnyScheme) -> Result<Choice> {
        let mut search = Search { demand: self, copies: self.possible_copies(), best: None, smallest: None };
        search.consider(scheme);
        search.best.map_or_else(
            || over_budget(scheme.method(), search.smallest.map_or(0, |(bytes, _)| bytes), self.options),
            Ok,
        )
    }
}

/// The operations of one power on an engine of `lanes` lanes.
pub fn expected_count(scheme: &AnyScheme, lanes: usize, options: &Options) -> Count {
    let Workload { count, skipped, .. } = scheme.workload();
    let skipped = if lanes == 1 && options.is_public(Operand::Exponent) { skipped } else { 0 };
    Count { multiplications: count.multiplications.saturating_sub(skipped), ..count }
}

/// The time of one power in each lane of `engine`.
pub fn group_time(scheme: &AnyScheme, engine: Engine, costs: Costs, options: &Options) -> Time {
    let (Workload { fetches, row_len, buckets, .. }, secret) =
        (scheme.workload(), !options.is_public(Operand::Exponent));
    let mut each = costs.fetch(secret, row_len, scheme.entries().saturating_mul(8 * engine.entry_len()));
    if buckets > 0 {
        each += 3 * costs.lookup(secret, buckets);
    }
    costs.of(expected_count(scheme, engine.lanes, options))
        + Time::from(fetches) * each
        + Time::from(buckets) * costs.copy()
        + 2 * costs.convert()
}

struct Search<'a> {
    demand: &'a Demand<'a>,
    copies: Vec<Copies>,
    best: Option<Choice>,
    /// The least over the budget, for the error if nothing fits.
    smallest: Option<(usize, Method)>,
}

impl Search<'_> {
    /// Returns whether a somewhat larger table might still be the best.
    fn consider(&mut self, scheme: AnyScheme) -> bool {
        let mut promising = false;
        for &copies in &self.copies {
            if let Some(bytes) = self.demand.excess(&scheme, copies) {
                if self.smallest.is_none_or(|(least, _)| bytes < least) {
                    self.smallest = Some((bytes, scheme.method()));
                }
                // A larger radix has fewer rows, so sizes do not rise strictly.
                promising |= bytes / 2 <= self.demand.options.memory;
                continue;
            }
            let build = self.demand.build_time(&scheme, copies);
            let time = build.saturating_add(self.demand.use_time(&scheme, copies));
            if self.best.is_none_or(|best| time < best.time) {
                self.best = Some(Choice { scheme, copies, time });
            }
            promising |= self.best.is_some_and(|best| build < best.time);
        }
        promising
    }

    /// Considers ever larger tables while they are promising. Returns whether the first was.
    fn ascend(&mut self, schemes: impl Iterator<Item = Result<AnyScheme>>) -> Result<bool> {
        for (index, scheme) in schemes.enumerate() {
            if !self.consider(scheme?) {
                return Ok(index > 0);
            }
        }
        Ok(true)
    }
}
