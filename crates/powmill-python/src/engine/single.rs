//! One power at a time.

use powmill::{Integer, MAX_MODULUS_BITS, Modulus, Options};
use pyo3::prelude::*;

use super::cache::{self, Advice};
use super::operands::{self, length, steps};
use crate::errors::raise;
use crate::ints::{self, Int};
use crate::settings::{Optional, Secrecy};
use crate::work;

/// Return base ** exp % mod, as the built-in pow does. The time taken may reveal all three.
///
/// It remembers recent moduli, and builds a table for a base that keeps returning: see cache_info.
///
/// >>> powmod(4, 13, 497)
/// 445
/// >>> powmod(3, -1, -7)
/// -2
#[pyfunction]
pub fn powmod<'py>(
    base: &Bound<'py, PyAny>,
    exp: &Bound<'py, PyAny>,
    r#mod: &Bound<'py, PyAny>,
) -> PyResult<Int<'py>> {
    let (py, base, exp) = (base.py(), operands::base(base)?, operands::exponent(exp)?);
    let signed = ints::limited(r#mod, "modulus", MAX_MODULUS_BITS)?;
    let negative = signed.is_negative();
    let Advice { modulus, table } = cache::consult(&base, &exp, signed.into_magnitude()).map_err(raise)?;
    let (cost, options) =
        (operands::cost(length(&base), steps(&exp, None), &modulus), Options::new().vartime());
    let power = match table {
        None => work::run(py, cost, &options, |options| modulus.pow_with(&base, &exp, options))?,
        // A drop-in for `pow` starts no pool.
        Some(table) => table.power(py, cost, (&base, &exp, &modulus), &options.threads(1))?,
    };
    let power = ints::to_int(py, &power)?;
    if negative && power.is_truthy()? {
        return Ok(power.sub(ints::to_int(py, modulus.value())?)?.cast_into()?);
    }
    Ok(power)
}

/// Return base ** exp % mod in time that depends on no operand's value. Nothing is remembered.
///
/// The modulus is any integer from 1 up, and the exponent may be zero or negative. An int's length
/// follows its value, so declare exp_bits to hide how long the exponent is.
///
/// >>> powmod_sec(4, 13, 497)
/// 445
/// >>> powmod_sec(3, -1, 10, exp_bits=256, public="mod")
/// 7
#[pyfunction]
#[pyo3(signature = (base, exp, r#mod, *, public=None, exp_bits=None))]
pub fn powmod_sec<'py>(
    base: &Bound<'py, PyAny>,
    exp: &Bound<'py, PyAny>,
    r#mod: &Bound<'py, PyAny>,
    public: Optional,
    exp_bits: Optional,
) -> PyResult<Int<'py>> {
    let (py, base, exp) = (base.py(), operands::base(base)?, operands::exponent(exp)?);
    power(py, &base, &exp, &operands::modulus(r#mod)?, Secrecy::new(false, public, exp_bits)?)
}

/// One power, without the cache.
pub fn power<'py>(
    py: Python<'py>,
    base: &Integer,
    exp: &Integer,
    modulus: &Modulus,
    secrecy: Secrecy,
) -> PyResult<Int<'py>> {
    let cost = operands::cost(length(base), steps(exp, secrecy.exp_bits), modulus);
    ints::to_int(
        py,
        &work::run(py, cost, &secrecy.options(), |options| modulus.pow_with(base, exp, options))?,
    )
}
