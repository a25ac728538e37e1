//! Helpers that the tests share: the reference folder, seeded inputs and an independent oracle.

mod openssl;

use std::collections::BTreeSet;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Mutex;

pub use num_bigint::{BigInt, BigUint, Sign};
pub use openssl::Openssl;
use rand_core::{Rng, SeedableRng};
use rand_xoshiro::Xoshiro256PlusPlus;
pub use serde_json::Value;

/// Tells the person running the tests about coverage that did not run. Bypasses output capture.
pub fn report_skipped(what: &str) {
    static REPORTED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    if REPORTED.lock().is_ok_and(|mut reported| reported.insert(what.to_owned())) {
        let _ = writeln!(std::io::stderr(), "skipped: {what}");
    }
}

/// The path of a file in `../shared`, or `None` after reporting the skip.
///
/// # Panics
/// If the file is missing and `CI` is set.
pub fn shared(file: &str) -> Option<PathBuf> {
    let path = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../../shared").join(file);
    if path.exists() {
        return Some(path);
    }
    assert!(std::env::var_os("CI").is_none(), "CI needs ../shared/{file}");
    report_skipped(&format!("a test that reads ../shared/{file}, which is missing"));
    None
}

/// The cases of a JSON Lines file in `../shared/vectors`.
pub fn vectors(name: &str) -> Option<Vec<Value>> {
    let text = std::fs::read_to_string(shared(&format!("vectors/{name}"))?).unwrap();
    Some(text.lines().map(|line| serde_json::from_str(line).unwrap()).collect())
}

/// One paper's section of `../shared/papers/examples.json`.
pub fn paper_examples(paper: &str) -> Option<Value> {
    let text = std::fs::read_to_string(shared("papers/examples.json")?).unwrap();
    let mut papers: Value = serde_json::from_str(&text).unwrap();
    assert!(papers[paper].is_object(), "examples.json has no section {paper}");
    Some(papers[paper].take())
}

/// The value of little-endian limbs.
pub fn big(limbs: &[u64]) -> BigUint {
    BigUint::from_bytes_le(&limbs.iter().flat_map(|limb| limb.to_le_bytes()).collect::<Vec<u8>>())
}

/// Python's three-argument `pow`, on num-bigint. `None` where no inverse exists.
pub fn oracle(base: &BigInt, exp: &BigInt, modulus: &BigUint) -> Option<BigUint> {
    if *modulus == BigUint::from(1u8) {
        return Some(BigUint::ZERO);
    }
    let mut residue = base.magnitude() % modulus;
    if base.sign() == Sign::Minus {
        residue = (modulus - residue) % modulus;
    }
    if exp.sign() == Sign::Minus {
        residue = residue.modinv(modulus)?;
    }
    Some(residue.modpow(exp.magnitude(), modulus))
}

/// A seeded source of test inputs.
pub struct Inputs(Xoshiro256PlusPlus);

impl Inputs {
    /// The same seed gives the same inputs.
    pub fn new(seed: u64) -> Self {
        Self(Xoshiro256PlusPlus::seed_from_u64(seed))
    }

    /// A uniform word.
    pub fn word(&mut self) -> u64 {
        self.0.next_u64()
    }

    /// A number below `bound`.
    pub fn below(&mut self, bound: usize) -> usize {
        (self.word() % bound as u64) as usize
    }

    /// Uniform limbs.
    pub fn limbs(&mut self, len: usize) -> Vec<u64> {
        (0..len).map(|_| self.word()).collect()
    }

    /// Limbs in runs of zeros, ones and near misses, which reach carries that uniform limbs never do.
    pub fn rough_limbs(&mut self, len: usize) -> Vec<u64> {
        let mut limbs = Vec::with_capacity(len);
        while limbs.len() < len {
            let choices = [0, 1, u64::MAX, u64::MAX, u64::MAX - 1, 1 << 63, self.word(), self.word()];
            let limb = choices[self.below(choices.len())];
            let run = 1 + self.below(len.div_ceil(3));
            limbs.resize(len.min(limbs.len() + run), limb);
        }
        limbs
    }

    /// A uniform number of exactly `bits` bits.
    pub fn bits(&mut self, bits: usize) -> BigUint {
        let mut value = big(&self.limbs(bits.div_ceil(64))) >> (bits.next_multiple_of(64) - bits);
        if bits > 0 {
            value.set_bit(bits as u64 - 1, true);
        }
        value
    }

    /// A uniform odd number of exactly `bits` bits.
    pub fn odd(&mut self, bits: usize) -> BigUint {
        self.bits(bits) | BigUint::from(1u8)
    }
}
