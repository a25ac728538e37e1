//! The mask generation function of RFC 8017, appendix B.2.1.

use sha2::Digest;
use zeroize::Zeroize;

use crate::Hash;

/// XORs `out` with the mask that `seed` gives.
pub fn mask(out: &mut [u8], seed: &[u8], hash: Hash) {
    match hash {
        Hash::Sha1 => mask_with::<sha1::Sha1>(out, seed),
        Hash::Sha224 => mask_with::<sha2::Sha224>(out, seed),
        Hash::Sha256 => mask_with::<sha2::Sha256>(out, seed),
        Hash::Sha384 => mask_with::<sha2::Sha384>(out, seed),
        Hash::Sha512 => mask_with::<sha2::Sha512>(out, seed),
    }
}

fn mask_with<H: Digest + Clone>(out: &mut [u8], seed: &[u8]) {
    let seeded = H::new_with_prefix(seed);
    for (counter, chunk) in (0u32..).zip(out.chunks_mut(<H as Digest>::output_size())) {
        let mut block = seeded.clone().chain_update(counter.to_be_bytes()).finalize();
        chunk.iter_mut().zip(block.iter()).for_each(|(byte, mask)| *byte ^= mask);
        block.as_mut_slice().zeroize();
    }
}
