//! Recent moduli, recent bases, and when a base has earned a table. Each list has its latest entry first.
//!
//! A table is planned for a few times as many calls as its base has had, and replaced by a larger one
//! when those have come. So a base that stops returning has wasted only a share of what it already took.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::sync::Arc;

use powmill::{Error, FixedBase, Integer, Modulus, Natural};
use powmill_core::inside;
use powmill_core::natural::limbs::bit_length_vartime;

use super::{Advice, Table};
use crate::work::Cost;

/// How many bases are counted, and how many tables kept.
const MOST_BASES: usize = 64;

/// The first table costs about one and a half plain powers, so it waits for several.
const FIRST_TABLE_AT: u64 = 6;

/// A base gets a larger table each time its calls have grown by this factor.
const GROWTH: u64 = 8;

/// No one table may take more than this share of the memory.
const LEAST_TABLES: usize = 4;

/// A shorter exponent or a cheaper power is done before a table's own overheads are.
const LEAST_EXP_BITS: usize = 32;
const LEAST_COST: Cost = Cost(4000);

/// Planning a table takes up to a tenth of a millisecond, so the base must have cost far more.
const LEAST_SPENT: Cost = Cost(2_000_000);

#[derive(Clone, Copy)]
pub struct Counts {
    pub hits: u64,
    pub misses: u64,
    pub table_hits: u64,
}

/// A base, a modulus and an exponent length, and their calls so far.
#[derive(Clone, Copy)]
struct Tally {
    /// A hash of the base and the modulus. A collision can only make a table come early.
    key: u64,
    bits: usize,
    calls: u64,
    next_table_at: u64,
}

struct Kept {
    tally: Tally,
    base: Integer,
    table: Arc<FixedBase>,
}

/// A table that the caller should build, outside the lock.
pub struct Order {
    pub bits: usize,
    pub uses: u64,
    pub memory: usize,
    tally: Tally,
    era: u64,
}

pub struct Store {
    pub most_moduli: usize,
    pub memory: usize,
    pub counts: Counts,
    moduli: Vec<Modulus>,
    bases: Vec<Tally>,
    tables: Vec<Kept>,
    /// How often it was cleared. A table ordered before that is not kept.
    era: u64,
}

/// Moves the first entry that `matches` to the front.
fn promote<T>(entries: &mut [T], matches: impl Fn(&T) -> bool) -> Option<&mut T> {
    let position = entries.iter().position(matches)?;
    entries[..=position].rotate_right(1);
    entries.first_mut()
}

fn push_front<T>(entries: &mut Vec<T>, entry: T, most: usize) {
    entries.truncate(most - 1);
    entries.insert(0, entry);
}

/// The table length for an exponent of `bits` bits: coarse, so that random exponents of one range share it.
fn length_class(bits: usize) -> usize {
    bits.next_multiple_of((bits.next_power_of_two() / 8).max(64))
}

impl Store {
    pub const fn new() -> Self {
        Self {
            most_moduli: 16,
            memory: 64 << 20,
            counts: Counts { hits: 0, misses: 0, table_hits: 0 },
            moduli: Vec::new(),
            bases: Vec::new(),
            tables: Vec::new(),
            era: 0,
        }
    }

    pub fn clear(&mut self) {
        *self = Self { most_moduli: self.most_moduli, memory: self.memory, era: self.era + 1, ..Self::new() };
    }

    /// The moduli, those of them whose root is known, the tables, and the tables' bytes.
    pub fn contents(&self) -> [usize; 4] {
        let squares = self.moduli.iter().filter(|modulus| inside::parts(modulus).root().is_some()).count();
        [self.moduli.len(), squares, self.tables.len(), self.table_bytes()]
    }

    fn table_bytes(&self) -> usize {
        self.tables.iter().map(|kept| kept.table.plan().table_bytes()).sum()
    }

    pub fn consult(&mut self, base: &Integer, exp: &Integer, value: Natural) -> Result<Advice, Error> {
        if self.most_moduli == 0 {
            return Ok(Advice { modulus: Modulus::new(value)?, table: None });
        }
        let Some(modulus) = promote(&mut self.moduli, |known| known.value().as_limbs() == value.as_limbs())
        else {
            let modulus = Modulus::new(value)?;
            self.counts.misses += 1;
            push_front(&mut self.moduli, modulus.clone(), self.most_moduli);
            return Ok(Advice { modulus, table: None });
        };
        let modulus = modulus.clone();
        self.counts.hits += 1;
        Ok(Advice { table: self.table(base, exp, &modulus), modulus })
    }

    fn table(&mut self, base: &Integer, exp: &Integer, modulus: &Modulus) -> Option<Table> {
        let (base_limbs, modulus_limbs) = (base.magnitude().as_limbs(), modulus.value().as_limbs());
        let exp_bits = bit_length_vartime(exp.magnitude().as_limbs());
        let cost = Cost::power(64 * modulus_limbs.len(), exp_bits);
        // An unreduced base could be far longer than its table.
        let is_unreduced = base_limbs.len() > 2 * modulus_limbs.len();
        if self.memory == 0 || exp_bits < LEAST_EXP_BITS || cost < LEAST_COST || is_unreduced {
            return None;
        }
        let mut hasher = DefaultHasher::new();
        (base.is_negative(), base_limbs, modulus_limbs).hash(&mut hasher);
        let (key, bits) = (hasher.finish(), length_class(exp_bits));

        let serves = |kept: &Kept| {
            kept.tally.key == key
                && (bits..2 * bits).contains(&kept.tally.bits)
                && kept.base == *base
                && kept.table.modulus().value().as_limbs() == modulus_limbs
        };
        let (tally, ready) = match promote(&mut self.tables, serves) {
            Some(kept) => (&mut kept.tally, Some(Table::Ready(Arc::clone(&kept.table)))),
            None => {
                if promote(&mut self.bases, |tally| (tally.key, tally.bits) == (key, bits)).is_none() {
                    let tally = Tally { key, bits, calls: 0, next_table_at: FIRST_TABLE_AT };
                    push_front(&mut self.bases, tally, MOST_BASES);
                }
                (&mut self.bases[0], None)
            }
        };
        self.counts.table_hits += u64::from(ready.is_some());
        tally.calls += 1;
        if tally.calls < tally.next_table_at || Cost(cost.0.saturating_mul(tally.calls)) < LEAST_SPENT {
            return ready;
        }
        // Moved on at once, so that other threads do not build the same table.
        tally.next_table_at = tally.calls.saturating_mul(GROWTH);
        let (uses, memory) = (tally.next_table_at / 2, self.memory / LEAST_TABLES);
        Some(Table::Due(Order { bits: tally.bits, uses, memory, tally: *tally, era: self.era }))
    }

    /// Keeps the table of `order` in place of any smaller one, and drops the least recent ones to make room.
    pub fn keep(&mut self, order: &Order, base: &Integer, table: &Arc<FixedBase>) {
        if order.era != self.era {
            return;
        }
        let is_other = |tally: &Tally| (tally.key, tally.bits) != (order.tally.key, order.bits);
        self.bases.retain(is_other);
        self.tables.retain(|kept| is_other(&kept.tally));
        let kept = Kept { tally: order.tally, base: base.clone(), table: Arc::clone(table) };
        push_front(&mut self.tables, kept, MOST_BASES);
        while self.table_bytes() > self.memory {
            self.tables.pop();
        }
    }
}
