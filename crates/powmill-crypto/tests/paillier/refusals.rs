use powmill::Integer;
use powmill_crypto::ErrorKind::*;
use powmill_crypto::paillier::{PrivateKey, PublicKey, Scalars};
use powmill_crypto::{Natural, Options};

use crate::support::{assert_fails, assert_holds, integer, key, modulus, small_key};

#[test]
fn malformed_keys() {
    for n in [Natural::from_limbs(&[]), 0.into(), 1.into(), 13.into(), 100.into()] {
        assert_fails(PublicKey::new(&n), InvalidKey, "odd and at least 15");
    }
    let long = Natural::from_limbs(&[1; 257]);
    assert_fails(PublicKey::new(&long), TooLarge, "16384");
    assert_fails(PrivateKey::new(&long, &long), TooLarge, "16384");
    let cases = [
        (0, 5, "odd"),
        (1, 17, "odd"),
        (5, 2, "odd"),
        (7, 7, "equal"),
        (15, 35, "share"),
        (3, 7, "divides"),
        (11, 5, "divides"),
    ];
    for (p, q, cause) in cases {
        assert_fails(PrivateKey::new(&p.into(), &q.into()), InvalidKey, cause);
    }
}

#[test]
fn a_composite_prime_gives_an_error_and_no_plaintext() {
    let key = key([(89, 3), (127, 1)]);
    assert_fails(
        key.decrypt(&key.public_key().encrypt(&Natural::from(1)).unwrap()),
        WrongResult,
        "not prime",
    );
}

#[test]
fn numbers_out_of_range() {
    let key = small_key();
    let (public, n, one) = (key.public_key(), modulus(&key), Natural::from(1));
    let ciphertext = public.encrypt(&one).unwrap();
    for value in [n.clone(), -&n, &n << 64] {
        assert_fails(public.encrypt(&integer(&value)), InvalidMessage, "too large");
        assert_fails(public.add_plain(&ciphertext, &integer(&value)), InvalidMessage, "too large");
    }
    assert_fails(public.decode_signed(public.n()), InvalidMessage, "too large");
    for value in [0.into(), &n * &n, &n * &n + 1] {
        assert_fails(public.ciphertext(integer(&value).magnitude()), InvalidCiphertext, "below n²");
    }
    assert_fails(public.ciphertext(key.q()), InvalidCiphertext, "shares a factor");
    for r in [&0.into(), key.p(), integer(&(&n + 1)).magnitude()] {
        assert_fails(public.encrypt_hazmat(&one, r), InvalidOption, "r must be");
    }
    let (scalar, short) = (Integer::from(-256), Scalars::SecretBits(8));
    assert_fails(
        public.multiply(&ciphertext, &scalar, short),
        ExponentTooLong,
        "scalar is longer than the 8 bits",
    );
    assert_fails(public.dot(&[&ciphertext], &[&scalar], short, &Options::new()), ExponentTooLong, "index 0");
}

#[test]
fn ciphertexts_of_another_key() {
    let (key, other, options, one) =
        (small_key(), key([(107, 1), (127, 1)]), Options::new(), Natural::from(1));
    let public = key.public_key();
    let (own, foreign) = (public.encrypt(&one).unwrap(), other.public_key().encrypt(&one).unwrap());
    let results = [
        public.add(&own, &foreign),
        public.add(&foreign, &own),
        public.add(&foreign, &foreign),
        public.add_plain(&foreign, &one),
        public.multiply(&foreign, &one, Scalars::Secret),
        public.rerandomize(&foreign),
        public.sum(&[&own, &foreign], &options),
        public.dot(&[&own, &foreign], &[&one, &one], Scalars::Public, &options),
    ];
    results.into_iter().for_each(|result| assert_fails(result, InvalidCiphertext, "another Paillier key"));
    assert_fails(key.decrypt(&foreign), InvalidCiphertext, "another Paillier key");
    let product = public.matrix_product(&[[&own], [&foreign]], &[[&one]], Scalars::Secret, &options);
    assert_fails(product, InvalidCiphertext, "row 1: the ciphertext at index 0");
    // The same modulus is the same key, however it was made.
    assert_holds(&key, &PublicKey::new(public.n()).unwrap().add(&own, &own).unwrap(), &2.into());
}

#[test]
fn a_bad_row_leaves_the_others_in_place() {
    let (key, options) = (small_key(), Options::new());
    let (public, plaintexts) = (key.public_key(), [&3.into(), key.public_key().n(), &4.into()]);
    let [a, bad, b] = public.encrypt_batch(&plaintexts, &options).unwrap().try_into().unwrap();
    assert_fails(bad, InvalidMessage, "too large");
    let foreign = PublicKey::new(&35.into()).unwrap().encrypt(&Natural::from(1)).unwrap();
    let (rows, scalars) = ([a.unwrap(), foreign, b.unwrap()], [2, -1, -3].map(Integer::from));
    let decrypted = key.decrypt_batch(&rows, &options).unwrap().into_iter().map(Result::ok);
    assert_eq!(decrypted.collect::<Vec<_>>(), [Some(3.into()), None, Some(4.into())]);
    let [a, bad, b] =
        public.multiply_batch(&rows, &scalars, Scalars::Secret, &options).unwrap().try_into().unwrap();
    assert_fails(bad, InvalidCiphertext, "another");
    assert_holds(&key, &a.unwrap(), &6.into());
    assert_holds(&key, &b.unwrap(), &(-12).into());
}

#[test]
fn lists_of_unequal_length() {
    let (key, options, one, secrecy) = (small_key(), Options::new(), Natural::from(1), Scalars::Secret);
    let (public, c) = (key.public_key(), &key.public_key().encrypt(&one).unwrap());
    assert_fails(public.add_batch(&[c, c], &[c], &options), InvalidOption, "2 ciphertexts but 1");
    assert_fails(public.add_plain_batch(&[c, c], &[&one], &options), InvalidOption, "2 ciphertexts but 1");
    assert_fails(public.multiply_batch(&[c, c], &[&one], secrecy, &options), InvalidOption, "but 1 scalars");
    assert_fails(public.dot(&[c, c], &[&one], secrecy, &options), InvalidOption, "but 1 scalars");
    assert_fails(public.matrix_product(&[[c, c]], &[[&one]], secrecy, &options), InvalidOption, "column 0");
    assert_fails(
        public.matrix_product(&[&[c][..], &[c, c]], &[[&one]], secrecy, &options),
        InvalidOption,
        "row 1",
    );
}

#[test]
fn cancelled_work() {
    let (key, options, one) = (small_key(), Options::new().cancel_when(|| true), Natural::from(1));
    let (public, c) = (key.public_key(), &key.public_key().encrypt(&one).unwrap());
    assert_fails(public.encrypt_batch(&[&one], &options), Cancelled, "cancelled");
    assert_fails(public.precompute(1, &options), Cancelled, "cancelled");
    assert_fails(public.sum(&[c], &options), Cancelled, "cancelled");
    assert_fails(public.matrix_product(&[[c]], &[[&one]], Scalars::Secret, &options), Cancelled, "cancelled");
    assert_fails(key.decrypt_batch(&[c], &options), Cancelled, "cancelled");
}

#[test]
fn debug_output_has_only_the_size() {
    assert_eq!(format!("{:?}", small_key()), "PrivateKey { bits: 216, .. }");
}
