//! The Rust libraries that are shown for reference.

use crypto_bigint::BoxedUint;
use crypto_bigint::modular::{BoxedMontyForm, BoxedMontyParams};
use powmill::Natural;
use powmill_testkit::BigUint;

use crate::Result;
use crate::race::{Contender, Turn, timed};

/// Variable-time. It has no context to prepare.
pub fn num_bigint() -> Contender {
    Box::new(|cases| {
        let (seconds, results) =
            timed(|| cases.iter().map(|case| case.base.modpow(&case.exp, &case.modulus)).collect());
        Ok(Turn { seconds, results })
    })
}

/// Constant-time, with its context prepared.
pub fn crypto_bigint(modulus: &BigUint) -> Result<Contender> {
    let modulus = boxed(modulus, modulus.bits());
    let params = BoxedMontyParams::new(modulus.into_odd().into_option().ok_or("the modulus is even")?);
    Ok(Box::new(move |cases| {
        let operands = cases
            .iter()
            .map(|case| (boxed(&case.base, case.modulus.bits()), boxed(&case.exp, case.exp.bits())));
        let operands: Vec<_> = operands.collect();
        let power =
            |(base, exp): (BoxedUint, BoxedUint)| BoxedMontyForm::new(base, &params).pow(&exp).retrieve();
        let (seconds, results) = timed(|| operands.into_iter().map(power).collect::<Vec<_>>());
        Ok(Turn { seconds, results: results.iter().map(|result| Natural::from(result).into()).collect() })
    }))
}

fn boxed(value: &BigUint, bits: u64) -> BoxedUint {
    BoxedUint::from_le_slice_truncated(&value.to_bytes_le(), bits as u32)
}
