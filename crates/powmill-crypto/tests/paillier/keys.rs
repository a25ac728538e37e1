use powmill_crypto::ErrorKind::*;
use powmill_crypto::paillier::{PrivateKey, PublicKey};
use powmill_crypto::{Generation, Natural, Options};
use powmill_testkit::big;

use crate::support::{assert_fails, assert_holds, key, natural, small_key};

#[test]
fn generated_keys_have_the_length_asked_for_and_work() {
    for bits in [128, 129, 191, 255, 256, 257, 513, 2048] {
        let generation = if bits < 2048 { Generation::new().insecure() } else { Generation::new() };
        let key = PrivateKey::generate(bits, &generation).unwrap();
        let lengths = [key.p(), key.q()].map(|prime| big(prime.as_limbs()).bits() as usize);
        assert_eq!((key.bits(), lengths), (bits, [bits.div_ceil(2), bits / 2]));
        key.check(&Options::new()).unwrap();
        assert_holds(&key, &key.public_key().encrypt(&Natural::from(77)).unwrap(), &77.into());
    }
}

#[test]
fn lengths_that_are_not_generated() {
    assert_fails(PrivateKey::generate(2047, &Generation::new()), Insecure, "at least 2048");
    assert_fails(PrivateKey::generate(127, &Generation::new().insecure()), InvalidOption, "at least 128");
    assert_fails(PrivateKey::generate(16_385, &Generation::new()), TooLarge, "16384");
    let cancelled = Generation::new().options(&Options::new().cancel_when(|| true));
    assert_fails(PrivateKey::generate(16_384, &cancelled), Cancelled, "cancelled");
}

#[test]
fn checks_name_what_is_wrong() {
    let (options, prime) = (Options::new(), big(small_key().q().as_limbs()));
    assert_fails(key([(89, 3), (127, 1)]).check(&options), InvalidKey, "p is not prime");
    assert_fails(key([(127, 1), (89, 3)]).check(&options), InvalidKey, "q is not prime");
    assert_fails(key([(64, 59), (64, 83)]).check(&options), Insecure, "so close");
    for (n, cause) in [(&prime * 1021u32, "divisible by 1021"), (prime.pow(2), "power"), (prime, "a prime")] {
        assert_fails(PublicKey::new(&natural(&n)).unwrap().check(&options), InvalidKey, cause);
    }
}
