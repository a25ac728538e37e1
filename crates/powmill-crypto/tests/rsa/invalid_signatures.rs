//! A signature that breaks each step of RFC 8017's sections 8.1.2, 8.2.2 and 9.1.2, and nothing else.

use powmill_crypto::ErrorKind::{BadSignature, Insecure, InvalidMessage, InvalidOption};
use powmill_crypto::rsa::{PrivateKey, Pss, SignatureScheme};
use powmill_crypto::{Digest, Generation, Hash};
use powmill_testkit::BigUint;

use crate::support::{assert_fails, big, key, masked, padded};

fn digest() -> Digest {
    Hash::Sha256.digest(b"message")
}

/// Whether the signature that opens to `block` verifies. `Any` must agree.
fn verifies(key: &PrivateKey, block: &[u8], scheme: SignatureScheme) -> bool {
    let signature = key.decrypt_hazmat(block).unwrap();
    let [named, any] = [scheme, SignatureScheme::Any]
        .map(|scheme| key.public_key().verify(&digest(), &signature, &scheme).map_err(|error| error.kind()));
    assert!(named == any && matches!(named, Ok(()) | Err(BadSignature)));
    named.is_ok()
}

#[test]
fn a_signature_has_one_length_and_is_below_the_modulus() {
    // The spare bits of the first byte leave room for the signature plus the modulus.
    let key = key(1025);
    let (public, n) = (key.public_key(), big(key.public_key().n()));
    for scheme in [SignatureScheme::Pkcs1v15, SignatureScheme::default()] {
        let signed = (0u32..).map(|count| Hash::Sha256.digest(&count.to_be_bytes()));
        let mut signed = signed.map(|digest| (digest, key.sign(&digest, &scheme).unwrap()));
        let (digest, signature) = signed.find(|(_, signature)| signature[0] == 0).unwrap();
        let verify = |signature: &[u8]| public.verify(&digest, signature, &scheme);
        verify(&signature).unwrap();
        assert_fails(verify(&signature[1..]), BadSignature, "has 128 bytes, but this key needs exactly 129");
        assert_fails(verify(&[&[0], &signature[..]].concat()), BadSignature, "has 130 bytes");
        assert_fails(verify(&[]), BadSignature, "has 0 bytes");
        assert_fails(
            verify(&padded(&(BigUint::from_bytes_be(&signature) + &n), 129)),
            BadSignature,
            "not below",
        );
        assert_fails(verify(&padded(&n, 129)), BadSignature, "not below");
        for value in [BigUint::ZERO, BigUint::from(1u8), &n - 1u8] {
            assert_fails(verify(&padded(&value, 129)), BadSignature, "does not match");
        }
        assert_fails(public.verify(&self::digest(), &signature, &scheme), BadSignature, "does not match");
    }
}

#[test]
fn pkcs1v15_takes_one_encoding() {
    let key = key(1024);
    let valid =
        key.public_key().encrypt_hazmat(&key.sign(&digest(), &SignatureScheme::Pkcs1v15).unwrap()).unwrap();
    let verifies = |block: &[u8]| verifies(&key, block, SignatureScheme::Pkcs1v15);
    for index in 0..valid.len() {
        let mut block = valid.clone();
        block[index] ^= 1;
        assert!(!verifies(&block), "byte {index}");
    }
    let info = &valid[128 - 51..];
    let with = |tail: &[u8]| [&[0, 1], &vec![0xff; 125 - tail.len()][..], &[0], tail].concat();
    assert!(verifies(&with(info)));
    let trailing_bytes = [info, &[0x55; 66]].concat();
    let no_null = [&[0x30, 0x2f, 0x30, 0x0b], &info[4..15], &info[17..]].concat();
    let long_length = [&[0x30, 0x81], &info[1..]].concat();
    let filled_null = [&[0x30, 0x32, 0x30, 0x0e], &info[4..15], &[0x05, 0x01, 0x55], &info[17..]].concat();
    for tail in [&trailing_bytes[..], &no_null, &long_length, &filled_null, digest().as_bytes()] {
        assert!(!verifies(&with(tail)));
    }
}

/// The PSS block of a key of 1024 or 1025 bits, whose data block is changed by `edit` before masking.
fn pss_block(bits: usize, salt: &[u8], edit: impl Fn(&mut [u8])) -> Vec<u8> {
    let seed = Hash::Sha256.digest(&[&[0; 8], digest().as_bytes(), salt].concat());
    let mut data = [&vec![0; 94 - salt.len()][..], &[1], salt].concat();
    edit(&mut data);
    let mut data = masked(&data, seed.as_bytes());
    data[0] &= if bits == 1024 { 0x7f } else { 0xff };
    [&vec![0; bits - 1024][..], &data, seed.as_bytes(), &[0xbc]].concat()
}

#[test]
fn pss_checks_every_field() {
    for bits in [1024, 1025] {
        let key = key(bits);
        let verifies = |block: &[u8]| verifies(&key, block, SignatureScheme::default());
        for len in [0, 1, 32, 94] {
            assert!(verifies(&pss_block(bits, &vec![1; len], |_| ())));
        }
        // The padding, the separator and the salt.
        for index in 0..95 {
            assert!(!verifies(&pss_block(bits, &[7; 32], |data| data[index] ^= 2)), "byte {index}");
        }
        assert!(!verifies(&pss_block(bits, &[7; 32], |data| data[61] = 1)));
        assert!(!verifies(&pss_block(bits, &[], |data| data.fill(0))));
        // The hash and the trailer.
        for from_end in 1..=33 {
            let mut block = pss_block(bits, &[7; 32], |_| ());
            block[bits.div_ceil(8) - from_end] ^= 1;
            assert!(!verifies(&block), "byte {from_end} from the end");
        }
        // The bit above the encoding, for a salt that leaves the block below the modulus.
        let raised = |salt: u32| {
            let block = BigUint::from_bytes_be(&pss_block(bits, &salt.to_be_bytes(), |_| ()));
            Some(block | BigUint::from(1u8) << (bits - 1)).filter(|block| *block < big(key.public_key().n()))
        };
        assert!(!verifies(&padded(&(0..).find_map(raised).unwrap(), bits.div_ceil(8))));
    }
}

#[test]
fn pss_signs_with_the_salt_and_mask_asked_for() {
    let key = key(1024);
    let round_trip = |hash: Hash, signing: Pss, verifying: Pss| {
        let signature = key.sign(&hash.digest(b""), &SignatureScheme::Pss(signing))?;
        key.public_key().verify(&hash.digest(b""), &signature, &SignatureScheme::Pss(verifying))
    };
    let (pss, masked_by_sha1) = (Pss::new(), Pss::new().mgf_hash(Hash::Sha1));
    round_trip(Hash::Sha256, pss, pss.salt_len(32)).unwrap();
    round_trip(Hash::Sha512, pss, pss.salt_len(62)).unwrap();
    round_trip(Hash::Sha256, pss.salt_len(94), pss.salt_len(94)).unwrap();
    round_trip(Hash::Sha256, masked_by_sha1, masked_by_sha1).unwrap();
    assert_fails(round_trip(Hash::Sha256, masked_by_sha1, pss), BadSignature, "does not match");
    for len in [95, usize::MAX] {
        assert_fails(round_trip(Hash::Sha256, pss.salt_len(len), pss), InvalidOption, "room for 94");
        assert_fails(round_trip(Hash::Sha256, pss, pss.salt_len(len)), BadSignature, "does not match");
    }
}

#[test]
fn signing_refuses_what_is_insecure_or_does_not_fit() {
    let generation = Generation::new().insecure();
    let [small, large] = [512, 2048].map(|bits| PrivateKey::generate(bits, &generation).unwrap());
    let (sha1, sha512) = (Hash::Sha1.digest(b""), Hash::Sha512.digest(b""));
    for scheme in [SignatureScheme::Pkcs1v15, SignatureScheme::default()] {
        assert_fails(small.sign(&digest(), &scheme), Insecure, "512 bits");
        assert_fails(large.sign(&sha1, &scheme), Insecure, "SHA-1");
        let signature = large.clone().allow_insecure().sign(&sha1, &scheme).unwrap();
        large.public_key().verify(&sha1, &signature, &scheme).unwrap();
        assert_fails(small.clone().allow_insecure().sign(&sha512, &scheme), InvalidMessage, "too small");
        assert_fails(small.public_key().verify(&sha512, &[1; 64], &scheme), BadSignature, "does not match");
    }
    assert_fails(large.sign(&digest(), &SignatureScheme::Any), InvalidOption, "one scheme");
}

#[cfg(feature = "signature-3")]
#[test]
fn the_signature_traits_agree_with_the_plain_calls() {
    use powmill_crypto::rsa::{Signature, SigningKey};
    use signature::hazmat::PrehashSigner;
    use signature::{Keypair, SignatureEncoding, Signer, Verifier};

    let (key, scheme) = (key(1024), SignatureScheme::Pkcs1v15);
    let signer = SigningKey::new(key.clone(), Hash::Sha384, scheme);
    let bytes = signer.sign(b"message").to_vec();
    assert_eq!(bytes, key.sign(&Hash::Sha384.digest(b"message"), &scheme).unwrap());
    let verifies =
        |message: &[u8]| signer.verifying_key().verify(message, &Signature::from(&bytes[..])).is_ok();
    assert!(verifies(b"message") && !verifies(b"another"));
    assert!(signer.sign_prehash(digest().as_bytes()).is_err());
}
