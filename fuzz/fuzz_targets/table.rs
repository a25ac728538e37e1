//! The table reader: each input as it is, then mended so that it passes the checksums.

#![no_main]

use powmill::{FixedBase, Integer, Natural};
use powmill_core::pow::fixed_base::Scheme;
use powmill_core::pow::fixed_base::{bgmw::Bgmw, comb::Comb, digits::Positional, m0m1::M0m1, radix::Radix};
use powmill_fuzz::bounded;
use powmill_testkit::big;
use sha2::{Digest, Sha256};

const HEADER_LEN: usize = 56;

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    read_and_use(bytes);
    if let Some(file) = mended(bytes) {
        read_and_use(&file);
    }
});

/// A forged table may give any result, but one below the modulus.
fn read_and_use(file: &[u8]) {
    // A poll comes with each product, whose time grows as the square of the modulus's words.
    let words = file.get(28..).and_then(<[u8]>::first_chunk).map_or(0, |field| u32::from_le_bytes(*field));
    let polls = 5000 / (words / 32).clamp(1, 32).pow(2);
    for options in [bounded(polls), bounded(polls).vartime().batch_calls()] {
        let Ok(table) = FixedBase::read_from(file, &options) else { continue };
        let ones = Natural::from_limbs(&vec![u64::MAX; (table.exp_bits() / 64).min(8)]);
        let exps = [Natural::from(0).into(), Natural::from(1).into(), Integer::from(-3), ones.into()];
        let batch = table.pow_batch(&exps).into_iter().flatten();
        for power in batch.chain([table.pow(&exps[3])]).flatten() {
            assert!(big(power.as_limbs()) < big(table.modulus().value().as_limbs()));
        }
        let mut copy = Vec::new();
        assert!(table.write_to(&mut copy).is_err() || copy.len() == file.len());
    }
}

/// `bytes` with the entry count, length and checksums that its other fields call for.
fn mended(bytes: &[u8]) -> Option<Vec<u8>> {
    let (header, body) = bytes.split_first_chunk::<HEADER_LEN>()?;
    let [method, first, second, bits, modulus, order, root] =
        std::array::from_fn(|index| u32::from_le_bytes(header[12..].as_chunks().0[index]));
    let entries = entries(method, first, second, bits as usize).unwrap_or(0) as u64;
    let mut file = [&header[..40], &entries.to_le_bytes()].concat();
    file.extend_from_slice(&Sha256::digest(&file)[..8]);

    // A large claim goes in cut short.
    let words = (u128::from(entries) + 2) * u128::from(modulus) + u128::from(order) + u128::from(root);
    file.extend(body.iter().cycle().take(8 * words.min(2048) as usize));
    file.extend_from_slice(&Sha256::digest(&file));
    Some(file)
}

fn entries(method: u32, first: u32, second: u32, bits: usize) -> Option<usize> {
    Some(match method {
        _ if !(1..=powmill::MAX_OPERAND_BITS).contains(&bits) => return None,
        1 => Radix(Positional::new(first, bits).ok()?).entries(),
        2 => Comb::new(first, second, bits).ok()?.entries(),
        3 => Bgmw(Positional::new(first, bits).ok()?).entries(),
        4 => M0m1::new(first, second, bits).ok()?.entries(),
        _ if second > 0 => first as usize + second as usize,
        _ => bits,
    })
}
