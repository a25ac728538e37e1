use std::collections::HashSet;

use powmill::{Backend, Integer};
use powmill_crypto::paillier::{Ciphertext, PrivateKey, Scalars};
use powmill_crypto::{ErrorKind, Natural, Options};
use powmill_testkit::{BigInt, Inputs, big};

use crate::support::{all, assert_fails, assert_holds, integer, key, modulus, signed, small_key};

const SECRECIES: [Scalars; 3] = [Scalars::Secret, Scalars::SecretBits(130), Scalars::Public];

/// Toy, one-word, word-filling and lopsided keys, and one whose squares run on two digits.
fn keys() -> [PrivateKey; 6] {
    [
        [(2, 1), (3, 3)],
        [(31, 1), (32, 5)],
        [(64, 59), (64, 83)],
        [(127, 1), (13, 1)],
        [(65, 49), (128, 159)],
        [(1279, 1), (607, 1)],
    ]
    .map(key)
}

fn numbers(inputs: &mut Inputs, count: usize, bits: usize) -> (Vec<BigInt>, Vec<Integer>) {
    (0..count).map(|_| signed(inputs, bits)).map(|value| (value.clone(), integer(&value))).unzip()
}

fn encrypted(key: &PrivateKey, inputs: &mut Inputs, count: usize) -> (Vec<BigInt>, Vec<Ciphertext>) {
    let (values, plaintexts) = numbers(inputs, count, key.bits() - 1);
    (values, all(key.public_key().encrypt_batch(&plaintexts, &Options::new())))
}

#[test]
fn the_ends_of_the_range_make_the_round_trip() {
    for key in keys() {
        let n = modulus(&key);
        let p = BigInt::from(big(key.p().as_limbs()));
        for value in [0.into(), 1.into(), (-1).into(), &n - 1, 1 - &n, -&p, p] {
            assert_holds(&key, &key.public_key().encrypt(&integer(&value)).unwrap(), &value);
        }
    }
}

#[test]
fn a_toy_key_has_exactly_the_ciphertexts_of_the_formula() {
    let key = PrivateKey::new(&5.into(), &7.into()).unwrap();
    let mut plaintexts = [None; 1300];
    for r in (1..35u64).filter(|r| r % 5 != 0 && r % 7 != 0) {
        let obfuscator = (0..35).fold(1, |power, _| power * r % 1225);
        (0..35).for_each(|m| plaintexts[((1 + 35 * m) * obfuscator % 1225) as usize] = Some(m));
    }
    let values: Vec<Natural> = (0..1300).map(Natural::from).collect();
    let ciphertexts = key.public_key().ciphertext_batch(&values, &Options::new()).unwrap();
    for (ciphertext, expected) in ciphertexts.into_iter().zip(plaintexts) {
        assert_eq!(ciphertext.ok().map(|valid| key.decrypt(&valid).unwrap()), expected.map(Natural::from));
    }
    // 2,000 draws miss one of the 24 units with a chance below 2^-118.
    let zeros = all(key.public_key().encrypt_batch(&vec![Natural::from(0); 2000], &Options::new()));
    let seen: HashSet<u64> = zeros.iter().map(|zero| zero.value().as_limbs()[0]).collect();
    assert_eq!(seen, (0..1300).filter(|&value| plaintexts[value as usize] == Some(0)).collect());
}

#[test]
fn sums_and_products_follow_the_plaintexts() {
    let (mut inputs, options) = (Inputs::new(1999), Options::new());
    for key in keys() {
        let public = key.public_key();
        let ((x, a), (y, b)) = (encrypted(&key, &mut inputs, 9), encrypted(&key, &mut inputs, 9));
        let sums = all(public.add_batch(&a, &b, &options));
        let shifted = all(public.add_plain_batch(&a, &y.iter().map(integer).collect::<Vec<_>>(), &options));
        for i in 0..9 {
            assert_holds(&key, &sums[i], &(&x[i] + &y[i]));
            assert_holds(&key, &shifted[i], &(&x[i] + &y[i]));
        }
        assert_holds(&key, &public.sum(&a, &options).unwrap(), &x.iter().sum());
        for secrecy in SECRECIES {
            let (k, scalars) = numbers(&mut inputs, 9, 130);
            for (i, product) in all(public.multiply_batch(&a, &scalars, secrecy, &options)).iter().enumerate()
            {
                assert_holds(&key, product, &(&x[i] * &k[i]));
            }
            let dot = public.dot(&a, &scalars, secrecy, &options).unwrap();
            assert_holds(&key, &dot, &x.iter().zip(&k).map(|(x, k)| x * k).sum());
        }
    }
}

#[test]
fn a_matrix_product_is_its_dot_products() {
    let (key, mut inputs) = (small_key(), Inputs::new(6));
    let shapes =
        [(0, 3, 2), (2, 3, 0), (2, 0, 3), (1, 1, 1), (3, 5, 7), (1, 20, 17), (2, 300, 2), (70, 1, 60)];
    for ((height, depth, width), secrecy) in shapes.into_iter().zip(SECRECIES.into_iter().cycle()) {
        let (x, rows): (Vec<_>, Vec<_>) = (0..height).map(|_| encrypted(&key, &mut inputs, depth)).unzip();
        let (k, columns): (Vec<_>, Vec<_>) = (0..width).map(|_| numbers(&mut inputs, depth, 130)).unzip();
        let product = key.public_key().matrix_product(&rows, &columns, secrecy, &Options::new()).unwrap();
        assert_eq!(product.iter().map(Vec::len).collect::<Vec<_>>(), vec![width; height]);
        for (x, entries) in x.iter().zip(&product) {
            for (k, entry) in k.iter().zip(entries) {
                assert_holds(&key, entry, &x.iter().zip(k).map(|(x, k)| x * k).sum());
            }
        }
    }
}

#[test]
fn long_and_empty_lists_add_up() {
    let (key, options) = (small_key(), Options::new());
    let (x, ciphertexts) = encrypted(&key, &mut Inputs::new(7), 600);
    assert_holds(&key, &key.public_key().sum(&ciphertexts, &options).unwrap(), &x.iter().sum());
    assert_holds(&key, &key.public_key().sum(&ciphertexts[..0], &options).unwrap(), &0.into());
    assert!(key.decrypt_batch(&ciphertexts[..0], &options).unwrap().is_empty());
}

#[test]
fn back_ends_and_threads_agree() {
    let key = key([(1279, 1), (607, 1)]);
    let (_, ciphertexts) = encrypted(&key, &mut Inputs::new(8), 5);
    let portable =
        all(key.decrypt_batch(&ciphertexts, &Options::new().backend(Backend::Portable).threads(1)));
    assert_eq!(all(key.decrypt_batch(&ciphertexts, &Options::new().threads(3))), portable);
}

#[test]
fn rerandomising_changes_only_the_ciphertext() {
    let key = small_key();
    let old = key.public_key().encrypt(&Integer::from(-5)).unwrap();
    let new = all(key.public_key().rerandomize_batch(&[&old, &old], &Options::new()));
    assert!(new[0] != old && new[1] != old && new[0] != new[1]);
    new.iter().for_each(|new| assert_holds(&key, new, &(-5).into()));
}

#[test]
fn signed_numbers_reach_a_third_of_the_modulus_less_one() {
    for key in keys() {
        let (public, n) = (key.public_key(), modulus(&key));
        let most: BigInt = &n / 3 - 1;
        let decode = |value: &BigInt| public.decode_signed(integer(&((value + &n) % &n)).magnitude());
        for value in [0.into(), (-1).into(), -&most, most.clone()] {
            assert_eq!(decode(&value).unwrap(), integer(&value));
        }
        for value in [&most + 1, -&most - 1, 2 * &most, -2 * &most] {
            assert_fails(decode(&value), ErrorKind::InvalidMessage, "overflowed");
        }
    }
}
