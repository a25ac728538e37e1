//! The handle for a modulus.

use powmill::Modulus;

use crate::number::powmill_number;
use crate::pointer;
use crate::status::{guard, powmill_status};

/// A modulus with its precomputation. Any number of threads may use one at once.
pub struct powmill_modulus(pub(crate) Modulus);

/// Sets `*out` to a handle for a copy of `value`, which is at least 1, odd or even; or to null on failure.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn powmill_modulus_new(
    out: *mut *mut powmill_modulus,
    value: powmill_number,
) -> powmill_status {
    // SAFETY: the contract.
    guard(|| unsafe { pointer::create(out, || Ok(powmill_modulus(Modulus::new(value.modulus()?)?))) })
}

/// As `powmill_modulus_new`, for the modulus `root^2`, as in Paillier's scheme. Its powers are faster.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn powmill_modulus_new_square(
    out: *mut *mut powmill_modulus,
    root: powmill_number,
) -> powmill_status {
    // SAFETY: the contract.
    guard(|| unsafe { pointer::create(out, || Ok(powmill_modulus(Modulus::square_of(root.modulus()?)?))) })
}

/// The modulus's length in limbs, or 0 for null. So many limbs, or 8 times as many bytes, hold any result.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn powmill_modulus_limbs(modulus: *const powmill_modulus) -> usize {
    // SAFETY: the contract.
    unsafe { modulus.as_ref() }.map_or(0, |modulus| modulus.0.value().as_limbs().len())
}

/// Wipes and frees a modulus, or does nothing for null. Tables that were built on it stay valid.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn powmill_modulus_free(modulus: *mut powmill_modulus) {
    // SAFETY: the contract.
    unsafe { pointer::destroy(modulus) }
}
