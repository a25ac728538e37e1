use std::collections::HashSet;

use powmill::Backend;
use powmill_crypto::ErrorKind::{
    BadSignature, Cancelled, Insecure, InvalidCiphertext, InvalidMessage, InvalidOption,
};
use powmill_crypto::rsa::{EncryptionScheme, PrivateKey, SignatureScheme};
use powmill_crypto::{Generation, Hash, Options};

use crate::support::{assert_fails, key};

#[test]
fn batches_sign_as_single_calls_do() {
    let scheme = &SignatureScheme::Pkcs1v15;
    let digests: Vec<_> = (0..150u8).map(|index| Hash::Sha256.digest(&[index])).collect();
    for primes in [2, 3] {
        let key = PrivateKey::generate_with(2048, primes, 65537, &Generation::new()).unwrap();
        let singly: Vec<_> = digests.iter().map(|digest| key.sign(digest, scheme).unwrap()).collect();
        let mut runs = [0, 1, 2, 3, 5, 9, 17, 65].map(|rows| (rows, Options::new().threads(1))).to_vec();
        runs.extend([(150, Options::new().threads(3)), (9, Options::new().vartime().exp_bits(1))]);
        runs.extend(
            [Backend::Portable, Backend::Adx, Backend::Avx2].map(|it| (9, Options::new().backend(it))),
        );
        for (rows, options) in runs {
            let batch = key.sign_batch(&digests[..rows], scheme, &options).unwrap();
            assert_eq!(batch.into_iter().map(Result::unwrap).collect::<Vec<_>>(), singly[..rows]);
        }
    }
}

#[test]
fn a_bad_row_fails_alone() {
    let (key, options) =
        (PrivateKey::generate(2048, &Generation::new()).unwrap(), &Options::new().threads(2));
    let (public, pss) = (key.public_key(), &SignatureScheme::default());
    let hashes = [Hash::Sha256, Hash::Sha1, Hash::Sha512];
    let digests: Vec<_> = (0..90).map(|index| hashes[index % 3].digest(b"")).collect();
    let mut rows = Vec::new();
    for (&digest, signature) in digests.iter().zip(key.sign_batch(&digests, pss, options).unwrap()) {
        assert_eq!(
            signature.as_ref().err().map(|error| error.kind()),
            (digest.hash() == Hash::Sha1).then_some(Insecure)
        );
        rows.push((digest, signature.unwrap_or_default()));
    }
    assert_eq!(rows.iter().map(|row| &row.1).collect::<HashSet<_>>().len(), 61, "each row has its own salt");
    rows[30].1[9] ^= 1;
    for (index, verdict) in public.verify_batch(&rows, pss, options).unwrap().into_iter().enumerate() {
        assert_eq!(
            verdict.err().map(|error| error.kind()),
            (index % 3 == 1 || index == 30).then_some(BadSignature)
        );
    }

    let messages: Vec<_> = (0..90).map(|index| vec![index; if index % 7 == 3 { 256 } else { 20 }]).collect();
    for scheme in [&EncryptionScheme::default(), &EncryptionScheme::Pkcs1v15] {
        let sealed = public.encrypt_batch(&messages, scheme, options).unwrap();
        let ciphertexts: Vec<_> = sealed.iter().map(|row| row.clone().unwrap_or_default()).collect();
        let opened = key.decrypt_batch(&ciphertexts, scheme, options).unwrap();
        assert_eq!(opened.len(), 90);
        for ((message, sealed), opened) in messages.iter().zip(sealed).zip(opened) {
            if message.len() == 20 {
                assert_eq!(*opened.unwrap(), *message);
            } else {
                assert_fails(sealed, InvalidMessage, "256 bytes");
                assert_fails(opened, InvalidCiphertext, "256");
            }
        }
    }
    let raw = public.encrypt_batch_hazmat(&[[0xff; 256], [0; 256]], options).unwrap();
    assert_fails(raw[0].clone(), InvalidMessage, "not below");
    assert_eq!(raw[1].as_ref().unwrap(), &[0; 256]);
}

#[test]
fn a_bad_setting_or_a_cancellation_fails_the_whole_call() {
    let (key, digests) = (key(1024), [Hash::Sha256.digest(b""); 20]);
    let (pss, cancelled) = (&SignatureScheme::default(), &Options::new().cancel_when(|| true));
    assert_fails(key.sign_batch(&[], &SignatureScheme::Any, &Options::new()), InvalidOption, "one scheme");
    assert_fails(key.sign_batch(&digests, pss, &Options::new().threads(0)), InvalidOption, "thread count");
    assert_fails(key.sign_batch(&digests, pss, cancelled), Cancelled, "cancelled");
    assert_fails(key.public_key().verify_batch(&[(digests[0], [1; 128]); 20], pss, cancelled), Cancelled, "");
    assert_fails(PrivateKey::generate(16384, &Generation::new().options(cancelled)), Cancelled, "");
    key.public_key().verify(&digests[0], &key.sign(&digests[0], pss).unwrap(), pss).unwrap();
}

#[test]
fn threads_share_a_key() {
    let (key, digest, scheme) = (key(1024), &Hash::Sha256.digest(b""), &SignatureScheme::Pkcs1v15);
    let expected = key.sign(digest, scheme).unwrap();
    std::thread::scope(|scope| {
        for _ in 0..4 {
            scope.spawn(|| (0..200).for_each(|_| assert_eq!(key.sign(digest, scheme).unwrap(), expected)));
        }
    });
}
