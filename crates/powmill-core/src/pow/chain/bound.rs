//! Schönhage's lower bound on the length of an addition chain (Joseph 2005, equation 5.7).

use crate::natural::limbs::{bit_length_vartime, bits_at};

/// Bits after the point in a logarithm.
const FRACTION: u32 = 32;

/// No chain for `exp` has fewer steps: the least natural number that is at least
/// `log2(exp) + log2(its Hamming weight) - 2.13`. Rounding on the way can only lower it.
pub fn schonhage(exp: &[u64]) -> u64 {
    let ones: u64 = exp.iter().map(|limb| u64::from(limb.count_ones())).sum();
    if ones == 0 {
        return 0;
    }
    let dropped = bit_length_vartime(exp).saturating_sub(64);
    let logs = ((dropped as u64) << FRACTION) + log2(bits_at(exp, dropped, 64)) + log2(ones);
    logs.saturating_sub((213u64 << FRACTION).div_ceil(100)).div_ceil(1 << FRACTION)
}

/// The logarithm of a positive `value` in fixed point, rounded down.
fn log2(value: u64) -> u64 {
    let mut log = u64::from(value.ilog2());
    // In [1, 2), with 63 bits after the point. Squaring doubles its logarithm, which shows the next bit.
    let mut mantissa = value << value.leading_zeros();
    for _ in 0..FRACTION {
        let square = u128::from(mantissa).pow(2);
        let bit = (square >> 127) as u64;
        mantissa = (square >> (63 + bit)) as u64;
        log = log << 1 | bit;
    }
    log
}
