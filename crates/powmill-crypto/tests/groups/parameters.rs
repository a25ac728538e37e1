use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use powmill_crypto::ErrorKind::{Cancelled, Insecure, InvalidKey, InvalidOption};
use powmill_crypto::dsa::{Parameters, check_generator, check_primes};
use powmill_crypto::{Generation, Hash, Options};

use crate::support::*;

#[test]
fn published_verdicts() {
    let options = Options::new();
    each_case("dsa_params_verify.jsonl", 225, |case| {
        let count = |field: &str| case[field].as_u64().unwrap();
        let verdict = match case["check"].as_str().unwrap() {
            "A.1.1.3" => {
                let (p, q, seed) = (number(case, "p"), number(case, "q"), bytes(case, "seed"));
                check_primes(&p, &q, hash(case), &seed, count("counter") as u32, &options)
            }
            "A.2.2" => group(case).map(drop),
            "A.2.4" => group(case).and_then(|group| {
                check_generator(&group, hash(case), &bytes(case, "seed"), count("index") as u8, &options)
            }),
            other => panic!("unknown check {other}"),
        };
        let expected = if case["valid"] == true { Ok(()) } else { Err(InvalidKey) };
        assert_eq!(verdict.map_err(|error| error.kind()), expected, "{}", case["id"]);
    });
}

#[test]
fn generated_parameters_pass_their_checks_and_altered_ones_fail() {
    let (options, tested) = (Options::new(), Arc::new(AtomicU64::new(0)));
    for (bits, q_bits) in [(1024, 160), (2048, 224), (2048, 256), (3072, 256)] {
        let counted = Arc::clone(&tested);
        let generation = insecure().progress(move |count| _ = counted.fetch_add(count, Ordering::Relaxed));
        let made = Parameters::generate(bits, q_bits, &generation).unwrap();
        let (group, hash, seed, counter) = (made.group(), made.hash(), made.seed(), made.counter());
        let (p, q) = (group.p(), group.q().unwrap());
        assert_eq!((group.bits(), big(q).bits() as usize), (bits, q_bits));
        assert!(tested.swap(0, Ordering::Relaxed) > u64::from(counter));
        check_primes(p, q, hash, seed, counter, &options).unwrap();
        check_generator(group, hash, seed, made.index(), &options).unwrap();

        refused(check_primes(p, q, hash, seed, counter ^ 1, &options), InvalidKey, "do not give p");
        refused(check_primes(p, q, hash, seed, u32::MAX, &options), InvalidKey, "counter");
        refused(check_primes(p, q, Hash::Sha512, seed, counter, &options), InvalidKey, "does not give q");
        refused(check_primes(p, q, hash, &seed[..19], counter, &options), InvalidKey, "shorter");
        refused(check_primes(q, q, hash, seed, counter, &options), InvalidKey, "the sizes are");
        refused(check_generator(group, hash, seed, 2, &options), InvalidKey, "do not give g");
    }
}

#[test]
fn generation_keeps_to_the_standard_and_can_be_cancelled() {
    refused(Parameters::generate(1024, 160, &Generation::new()), Insecure, "1024");
    refused(Parameters::generate(4096, 256, &Generation::new()), InvalidOption, "3072/256");
    let cancelled = Generation::new().options(&Options::new().cancel_when(|| true));
    refused(Parameters::generate(2048, 256, &cancelled), Cancelled, "cancelled");
}
