//! DSA coupons across a fork. One test, so that no other thread is in the middle of anything.

#![cfg(unix)]
#![allow(unsafe_code, reason = "the standard library cannot fork")]

use std::collections::HashSet;
use std::ffi::c_int;
use std::io::{Read, Write};

use powmill_crypto::dsa::{PrivateKey, Signature};
use powmill_crypto::{Generation, Group, Hash, Natural, Options};

unsafe extern "C" {
    fn fork() -> c_int;
    fn waitpid(child: c_int, status: &mut c_int, flags: c_int) -> c_int;
    safe fn _exit(status: c_int) -> !;
}

const COUPONS: usize = 40;

/// The `r` of each of some signatures, which is the same just if the nonce is.
fn sign(key: &PrivateKey, signer: &str) -> Vec<u8> {
    let digests: Vec<_> =
        (0..COUPONS).map(|row| Hash::Sha256.digest(format!("{signer} {row}").as_bytes())).collect();
    let mut signatures = vec![key.sign(&digests[0])];
    signatures.extend(key.sign_batch(&digests[1..], &Options::new().threads(2)).unwrap());
    let r = |(digest, signature): (_, Result<Signature, _>)| {
        let signature = signature.unwrap();
        key.public_key().verify(digest, &signature).unwrap();
        Natural::to_le_bytes(signature.r())
    };
    digests.iter().zip(signatures).flat_map(r).collect()
}

#[test]
fn parent_and_child_never_use_the_same_coupon() {
    let key = PrivateKey::generate(&Group::named("rfc5114_2048_256").unwrap(), &Generation::new()).unwrap();
    let options = Options::new().threads(2);
    key.precompute(COUPONS, &options).unwrap();
    let (mut from_child, mut to_parent) = std::io::pipe().unwrap();

    // SAFETY: the other threads are idle, and the child ends without returning to the test harness.
    let child = unsafe { fork() };
    if child == 0 {
        let outcome = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            to_parent.write_all(&sign(&key, "child")).unwrap();
            key.precompute(COUPONS, &options).unwrap();
            to_parent.write_all(&sign(&key, "child again")).unwrap();
        }));
        _exit(c_int::from(outcome.is_err()));
    }
    drop(to_parent);
    let (mut used, mut status) = (Vec::new(), -1);
    from_child.read_to_end(&mut used).unwrap();
    // SAFETY: it writes one integer to `status`.
    assert_eq!((unsafe { waitpid(child, &mut status, 0) }, status), (child, 0));

    assert_eq!(key.coupons(), COUPONS);
    used.extend(sign(&key, "parent"));
    assert_eq!(key.coupons(), 0);
    key.precompute(COUPONS, &options).unwrap();
    used.extend(sign(&key, "parent again"));
    assert_eq!(used.chunks(32).collect::<HashSet<_>>().len(), 4 * COUPONS);
}
