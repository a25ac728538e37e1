//! Paillier's scheme.

use powmill_crypto::paillier::{PrivateKey, Scalars};

use super::primes::Pairs;
use super::{OPTIONS, Operation, Result, insecure, operation};
use crate::source::Source;
use crate::trial::{Public, Trial, public_rows};

const SINGLE: &[usize] = &[128, 2048];
const BATCH: &[usize] = &[128, 512];

pub const ALL: &[Operation] = &[
    operation("Paillier encryption", SINGLE, |trial| encrypt(trial, 1)),
    operation("Paillier encryption, batch", BATCH, |trial| encrypt(trial, trial.rows())).in_fours(),
    operation("Paillier decryption", SINGLE, |trial| decrypt(trial, 1)),
    operation("Paillier decryption, batch", BATCH, |trial| decrypt(trial, trial.rows())).in_fours(),
    operation("Paillier sums and products with secret numbers", BATCH, arithmetic),
    operation("Paillier key generation", &[512], |trial| {
        let key = PrivateKey::generate(trial.bits, &insecure())?;
        trial.seek([key.p(), key.q()]);
        Ok(())
    })
    .variable_time(),
];

fn key(pairs: &Pairs, source: &mut Source) -> Result<PrivateKey> {
    let [p, q] = pairs.draw(source);
    PrivateKey::new(&p, &q)
}

fn encrypt(trial: &mut Trial, rows: usize) -> Result {
    let (bits, key) = (trial.bits, key(&Pairs::new(trial)?, &mut trial.source)?);
    trial.run(
        |source| Ok(source.secrets(rows, bits - 1)),
        |plaintexts| public_rows(key.public_key().encrypt_batch(plaintexts, &OPTIONS)),
    )
}

/// The classes differ in both the key and the ciphertexts, which are just units. Encrypting would follow
/// the bits of each class's public modulus, and so change the time of the call that comes next.
fn decrypt(trial: &mut Trial, rows: usize) -> Result {
    let (bits, pairs) = (trial.bits, Pairs::new(trial)?);
    trial.run(
        |source| {
            let key = key(&pairs, source)?;
            let ciphertext = |_| key.public_key().ciphertext(&source.unmarked(2 * bits - 2));
            Ok(((0..rows).map(ciphertext).collect::<Result<Vec<_>>>()?, key))
        },
        |(ciphertexts, key)| key.decrypt_batch(ciphertexts, &OPTIONS),
    )
}

fn arithmetic(trial: &mut Trial) -> Result {
    let key = key(&Pairs::new(trial)?, &mut trial.source)?;
    let (public, ciphertext) = (key.public_key(), key.public_key().encrypt(&trial.source.secret(64))?);
    trial.run(
        |source| Ok(source.secrets(2, 64)),
        |numbers| {
            let sum = public.add_plain(&ciphertext, &numbers[0])?;
            let product = public.multiply(&sum, &numbers[1], Scalars::Secret)?;
            public.dot(&[sum, product], numbers, Scalars::Secret, &OPTIONS).map(Public)
        },
    )
}
