//! What `powmod` remembers between calls. No other call reads or writes it.

mod store;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use powmill::{Error, ErrorKind, FixedBase, Integer, Modulus, Natural, Options};
use powmill_core::per_call;
use pyo3::prelude::*;

use self::store::{Counts, Order, Store};
use crate::errors::invalid;
use crate::ints;
use crate::settings::Optional;
use crate::work::{self, Cost};

/// Moduli are searched one by one, which more of them would make slow.
const MOST_MODULI: usize = 1024;

/// Locked only by a thread that is attached to Python and stays so, which a fork therefore never interrupts.
static STORE: Mutex<Store> = Mutex::new(Store::new());

fn store() -> MutexGuard<'static, Store> {
    STORE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// How to compute one power.
pub struct Advice {
    pub modulus: Modulus,
    pub table: Option<Table>,
}

/// A table for the base.
pub enum Table {
    Ready(Arc<FixedBase>),
    Due(Order),
}

/// Counts a call, and returns what earlier ones have left for it.
#[inline]
pub fn consult(base: &Integer, exp: &Integer, modulus: Natural) -> Result<Advice, Error> {
    // One word has no precomputation worth a search.
    if modulus.as_limbs().len() == 1 {
        return Ok(Advice { modulus: Modulus::new(modulus)?, table: None });
    }
    store().consult(base, exp, modulus)
}

impl Table {
    /// The power, where `cost` is that of computing it without a table.
    pub fn power(
        self,
        py: Python,
        cost: Cost,
        (base, exp, modulus): (&Integer, &Integer, &Modulus),
        options: &Options,
    ) -> PyResult<Natural> {
        let table = match self {
            Self::Ready(table) => Some(table),
            Self::Due(order) => {
                let wanted = options.clone().uses(order.uses).memory(order.memory).single_calls();
                let build = |options: &Options| match FixedBase::new(base, modulus, order.bits, options) {
                    Err(error) if error.kind() == ErrorKind::OutOfMemory => Ok(None),
                    table => Ok(Some(Arc::new(table?))),
                };
                let table =
                    work::run(py, cost.times(order.uses.try_into().unwrap_or(usize::MAX)), &wanted, build)?;
                table.inspect(|table| store().keep(&order, base, table))
            }
        };
        work::run(py, cost, options, |options| match table {
            Some(table) => per_call::table_power(&table, exp, options),
            None => modulus.pow_with(base, exp, options),
        })
    }
}

/// The fields of `CacheInfo`: the counts, the contents and the limits.
#[pyfunction]
pub fn cache_state() -> ([u64; 3], [usize; 4], [usize; 2]) {
    let store = store();
    let Counts { hits, misses, table_hits } = store.counts;
    ([hits, misses, table_hits], store.contents(), [store.most_moduli, store.memory])
}

/// Forget and wipe all that powmod has remembered, and reset the counts.
///
/// >>> cache_clear()
/// >>> cache_info().moduli
/// 0
#[pyfunction]
pub fn cache_clear() {
    store().clear();
}

/// Set how many moduli powmod remembers, and how many bytes its tables may take. This clears the cache.
///
/// A setting that is left out stays as it is. moduli=0 switches the cache off; memory=0 only its tables.
///
/// >>> cache_configure(moduli=16, memory=64 << 20)
#[pyfunction]
#[pyo3(signature = (*, moduli=None, memory=None))]
pub fn cache_configure(moduli: Optional, memory: Optional) -> PyResult<()> {
    let moduli = moduli.map(|moduli| ints::count(moduli, "number of moduli")).transpose()?;
    let memory = memory.map(|memory| ints::count(memory, "memory budget")).transpose()?;
    if moduli.is_some_and(|moduli| moduli > MOST_MODULI) {
        return invalid(format_args!("the cache holds at most {MOST_MODULI} moduli"));
    }
    let mut store = store();
    store.clear();
    store.most_moduli = moduli.unwrap_or(store.most_moduli);
    store.memory = memory.unwrap_or(store.memory);
    Ok(())
}
