use std::collections::HashSet;

use powmill_crypto::paillier::PublicKey;
use powmill_crypto::{ErrorKind, Natural, Options};

use crate::support::{all, assert_fails, assert_holds, small_key};

/// The bytes of `count` obfuscators: an encryption of 0 is its obfuscator.
fn draw(key: &PublicKey, count: usize) -> Vec<Vec<u8>> {
    let zeros = all(key.encrypt_batch(&vec![Natural::from(0); count], &Options::new().threads(1)));
    zeros.iter().map(|zero| zero.value().to_le_bytes()).collect()
}

#[test]
fn each_is_used_once_among_clones_and_threads() {
    let key = small_key();
    let public = key.public_key();
    public.precompute(300, &Options::new()).unwrap();
    assert_holds(&key, &public.clone().encrypt(&Natural::from(9)).unwrap(), &9.into());
    assert!(public.encrypt(public.n()).is_err());
    assert_eq!(public.precomputed(), 299);
    let threads = [(); 4].map(|()| public.clone()).map(|clone| std::thread::spawn(move || draw(&clone, 90)));
    let drawn: HashSet<_> = threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect();
    assert_eq!((drawn.len(), public.precomputed()), (360, 0));
}

#[test]
fn they_stay_within_the_memory_budget() {
    let (key, options) = (small_key(), Options::new().memory(10 * 56));
    key.public_key().precompute(10, &options).unwrap();
    assert_fails(key.public_key().precompute(1, &options), ErrorKind::OutOfMemory, "11 obfuscators");
    assert_fails(key.public_key().precompute(usize::MAX, &options), ErrorKind::OutOfMemory, "budget");
}

#[cfg(unix)]
#[test]
#[allow(unsafe_code, reason = "only the C library can fork")]
fn a_forked_child_uses_none_of_the_parents() {
    use std::io::{Read, Write};

    let key = small_key();
    let public = key.public_key();
    public.precompute(8, &Options::new()).unwrap();
    let (mut reader, mut writer) = std::io::pipe().unwrap();
    // SAFETY: the child only computes, allocates and writes to its pipe, and never returns to the harness.
    let child = unsafe { libc::fork() };
    assert!(child >= 0);
    if child == 0 {
        let report = std::panic::AssertUnwindSafe(|| writer.write_all(&draw(public, 8).concat()).unwrap());
        let status = i32::from(std::panic::catch_unwind(report).is_err());
        // SAFETY: it ends the child without running the parent's exit handlers.
        unsafe { libc::_exit(status) };
    }
    drop(writer);
    let (mut bytes, mut status) = (Vec::new(), -1);
    reader.read_to_end(&mut bytes).unwrap();
    // SAFETY: `status` is a live integer, and `child` is this process's child.
    assert_eq!((unsafe { libc::waitpid(child, &mut status, 0) }, status), (child, 0));

    assert_eq!(public.precomputed(), 8);
    let parents = draw(public, 8);
    let distinct: HashSet<&[u8]> =
        bytes.chunks(parents[0].len()).chain(parents.iter().map(Vec::as_slice)).collect();
    assert_eq!((distinct.len(), public.precomputed()), (16, 0));
}
