//! Paillier's formulas on GMP: `g = n + 1`, and decryption modulo `p²` and `q²`.

use powmill_testkit::BigUint;

use super::{__gmpz_powm, __gmpz_powm_sec, Mpz};
use crate::case::{Case, Mode};
use crate::race::{Contender, Turn, timed};

unsafe extern "C" {
    fn __gmpz_add(result: *mut Mpz, a: *const Mpz, b: *const Mpz);
    fn __gmpz_sub(result: *mut Mpz, a: *const Mpz, b: *const Mpz);
    fn __gmpz_mul(result: *mut Mpz, a: *const Mpz, b: *const Mpz);
    fn __gmpz_fdiv_q(result: *mut Mpz, a: *const Mpz, b: *const Mpz);
    fn __gmpz_mod(result: *mut Mpz, a: *const Mpz, b: *const Mpz);
}

type Operation = unsafe extern "C" fn(*mut Mpz, *const Mpz, *const Mpz);

impl Mpz {
    fn then(mut self, operation: Operation, operand: &Self) -> Self {
        let own = &raw mut self;
        // SAFETY: both are initialised, and GMP lets a result be an operand too.
        unsafe { operation(own, own, operand) };
        self
    }

    fn raised(&self, exp: &Self, modulus: &Self, mode: Mode) -> Self {
        let power = if mode == Mode::ConstantTime { __gmpz_powm_sec } else { __gmpz_powm };
        let mut result = Self::new(&BigUint::ZERO);
        // SAFETY: all four are initialised.
        unsafe { power(&mut result, self, exp, modulus) };
        result
    }
}

/// Times `work` on each case's base and exponent.
fn each_case(work: impl Fn(Mpz, Mpz) -> Mpz + 'static) -> Contender {
    Box::new(move |cases: &[Case]| {
        let operands: Vec<_> = cases.iter().map(|case| (Mpz::new(&case.base), Mpz::new(&case.exp))).collect();
        let (seconds, results) = timed(|| operands.into_iter().map(|(a, b)| work(a, b)).collect::<Vec<_>>());
        Ok(Turn { seconds, results: results.iter().map(Mpz::value).collect() })
    })
}

/// Encrypts each case's base, with its exponent as `r`.
pub fn encrypt(n: &BigUint, mode: Mode) -> Contender {
    let [n, square, one] = [n, &(n * n), &BigUint::from(1u8)].map(Mpz::new);
    each_case(move |plaintext, r| {
        let power_of_g = plaintext.then(__gmpz_mul, &n).then(__gmpz_add, &one);
        r.raised(&n, &square, mode).then(__gmpz_mul, &power_of_g).then(__gmpz_mod, &square)
    })
}

/// Decrypts each case's base.
pub fn decrypt(p: &BigUint, q: &BigUint, mode: Mode) -> Contender {
    let inverse = |value: &BigUint, prime| value.modinv(prime).expect("the primes differ");
    let half = |prime: &BigUint, other_inverse: BigUint| {
        let weight = prime - other_inverse;
        let [prime, square, order, weight] = [prime, &(prime * prime), &(prime - 1u8), &weight].map(Mpz::new);
        // The power is 1 modulo the prime, so the floor of the quotient is Paillier's L.
        move |ciphertext: &Mpz| {
            let quotient = ciphertext.raised(&order, &square, mode).then(__gmpz_fdiv_q, &prime);
            quotient.then(__gmpz_mul, &weight).then(__gmpz_mod, &prime)
        }
    };
    let (modulo_p, modulo_q) = (half(p, inverse(q, p)), half(q, inverse(p, q)));
    let [p, q, coefficient] = [p, q, &inverse(p, q)].map(Mpz::new);
    each_case(move |ciphertext, _| {
        let low = modulo_p(&ciphertext);
        let gap = modulo_q(&ciphertext).then(__gmpz_sub, &low);
        gap.then(__gmpz_mul, &coefficient).then(__gmpz_mod, &q).then(__gmpz_mul, &p).then(__gmpz_add, &low)
    })
}
