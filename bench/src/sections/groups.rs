//! DSA and Diffie-Hellman.

use std::rc::Rc;

use powmill::{Natural, Options};
use powmill_crypto::dsa::Signature;
use powmill_crypto::{Digest, Generation, Group, Hash, dh, dsa};
use powmill_testkit::{BigUint, big};

use crate::Result;
use crate::case::{Case, Source};
use crate::peers::openssl::groups::{Dh, Dsa, Peer};
use crate::race::{Contender, Entry, Share, Turn, race, timed};
use crate::report::{Report, Verdict, microseconds, ratio};

const ROWS: usize = 128;
const SAMPLE: usize = 24;

const NOTE: &str = "Our tables are built, as they are after 256 uses; OpenSSL has no tables and no batch call. \
    Each library verifies the other's signatures. Both draw 225-bit Diffie-Hellman keys. Our `derive` also \
    checks that each peer is in the subgroup, which the OpenSSL call does not.";

/// Makes our contender, singly or in batches, and OpenSSL's.
type Pair = fn(bool) -> Result<[Contender; 2]>;

pub fn run(report: &mut Report) -> Result<()> {
    report.table("DSA and Diffie-Hellman", NOTE, &["", "powmill", "OpenSSL", "ratio"]);
    let operations: [(&str, Pair, Option<f64>); 4] = [
        ("DSA 2048/256, sign", sign, Some(4.0)),
        ("DSA 2048/256, verify", verify, None),
        ("DH ffdhe2048, generate a key", generate, Some(4.0)),
        ("DH ffdhe2048, derive", derive, None),
    ];
    for (name, pair, target) in operations {
        for (batch, calls) in [(false, "singly".into()), (true, format!("{ROWS} rows"))] {
            let label = format!("{name}, {calls}");
            if !report.wants(&label) {
                continue;
            }
            let ([mut ours, theirs], mut source) = (pair(batch)?, Source::new(64, 64));
            ours(&source.cases(2 * ROWS))?;
            let mut ours = Entry::new("powmill", ours, Share::All);
            let mut theirs = Entry::new("OpenSSL", theirs, Share::Sample(SAMPLE));
            race(&mut [&mut ours, &mut theirs], &mut source, ROWS, report.seconds_per_row())
                .map_err(|error| format!("{label}: {error}"))?;
            let speed = ours.speed_over(&theirs);
            let cells = [microseconds(ours.time()), microseconds(theirs.time()), ratio(speed)];
            report.row(&label, &cells, target.map(|target| Verdict::at_least(speed, target)))?;
        }
    }
    Ok(())
}

fn one_thread() -> Options {
    Options::new().threads(1)
}

fn digests(cases: &[Case]) -> Vec<Digest> {
    cases.iter().map(|case| Hash::Sha256.digest(&case.exp.to_bytes_le())).collect()
}

/// A turn whose outputs are random, and have been checked rather than compared.
fn checked(seconds: f64, cases: &[Case]) -> Result<Turn> {
    Ok(Turn { seconds, results: vec![BigUint::ZERO; cases.len()] })
}

fn dsa_keys() -> Result<(dsa::PrivateKey, Rc<Dsa>)> {
    let group = Group::named("rfc5114_2048_256")?;
    let key = dsa::PrivateKey::generate(&group, &Generation::new())?;
    let numbers = [group.p(), group.q().ok_or("no q")?, group.g(), key.public_key().y(), key.x()];
    let theirs = Dsa::new(numbers.map(|number| big(number.as_limbs())))?;
    Ok((key, Rc::new(theirs)))
}

fn sign(batch: bool) -> Result<[Contender; 2]> {
    let (key, theirs) = dsa_keys()?;
    let (public, judge) = (key.public_key().clone(), theirs.clone());
    let ours = move |cases: &[Case]| {
        let digests = digests(cases);
        let (seconds, signatures) = timed(|| -> Result<Vec<_>> {
            let signatures = match batch {
                true => key.sign_batch(&digests, &one_thread())?,
                false => digests.iter().map(|digest| key.sign(digest)).collect(),
            };
            signatures.into_iter().map(|signature| Ok(signature?.to_der())).collect()
        });
        for (digest, der) in digests.iter().zip(signatures?).step_by(7) {
            judge.verify(digest.as_bytes(), &der)?;
        }
        checked(seconds, cases)
    };
    let theirs = move |cases: &[Case]| {
        let digests = digests(cases);
        let (seconds, signatures) =
            timed(|| digests.iter().map(|digest| theirs.sign(digest.as_bytes())).collect::<Result<Vec<_>>>());
        for (digest, der) in digests.iter().zip(signatures?) {
            public.verify(digest, &Signature::from_der(&der)?)?;
        }
        checked(seconds, cases)
    };
    Ok([Box::new(ours), Box::new(theirs)])
}

fn verify(batch: bool) -> Result<[Contender; 2]> {
    let (key, theirs) = dsa_keys()?;
    let public = key.public_key().clone();
    let signed = move |cases: &[Case]| -> Result<Vec<(Digest, Vec<u8>)>> {
        let digests = digests(cases);
        let signatures = key.sign_batch(&digests, &one_thread())?;
        digests.into_iter().zip(signatures).map(|(digest, it)| Ok((digest, it?.to_der()))).collect()
    };
    let also_signed = signed.clone();
    let ours = move |cases: &[Case]| {
        let signed = signed(cases)?;
        let (seconds, outcome) = timed(|| -> Result<()> {
            let read = signed.iter().map(|(digest, der)| Ok((*digest, Signature::from_der(der)?)));
            let pairs = read.collect::<Result<Vec<_>>>()?;
            Ok(match batch {
                true => public.verify_batch(&pairs, &one_thread())?.into_iter().collect(),
                false => pairs.iter().try_for_each(|(digest, signature)| public.verify(digest, signature)),
            }?)
        });
        outcome.and_then(|()| checked(seconds, cases))
    };
    let theirs = move |cases: &[Case]| {
        let signed = also_signed(cases)?;
        let (seconds, outcome) =
            timed(|| signed.iter().try_for_each(|(digest, der)| theirs.verify(digest.as_bytes(), der)));
        outcome.and_then(|()| checked(seconds, cases))
    };
    Ok([Box::new(ours), Box::new(theirs)])
}

/// Fails unless `y` is `g^x`, for an `x` of the length that the note states.
fn check_key(group: &Group, [x, y]: [BigUint; 2]) -> Result<()> {
    match (x.bits(), big(group.g().as_limbs()).modpow(&x, &big(group.p().as_limbs())) == y) {
        (_, false) => Err("a public value is wrong".into()),
        (bits @ 226.., _) => Err(format!("a key has {bits} bits, so the times are not comparable").into()),
        _ => Ok(()),
    }
}

fn generate(batch: bool) -> Result<[Contender; 2]> {
    let (group, generation) = (Group::named("ffdhe2048")?, Generation::new().options(&one_thread()));
    let same_group = group.clone();
    let ours = move |cases: &[Case]| {
        let (seconds, keys) = timed(|| match batch {
            true => dh::PrivateKey::generate_batch(&group, cases.len(), &generation),
            false => cases.iter().map(|_| dh::PrivateKey::generate(&group, &generation)).collect(),
        });
        for key in keys?.iter().step_by(43) {
            check_key(&group, [key.x(), key.public_key().y()].map(|number| big(number.as_limbs())))?;
        }
        checked(seconds, cases)
    };
    let theirs = move |cases: &[Case]| {
        let mut keys: Vec<_> = cases.iter().map(|_| Dh::new()).collect();
        let (seconds, outcome) = timed(|| keys.iter_mut().try_for_each(Dh::generate));
        outcome
            .and_then(|()| check_key(&same_group, keys[0].numbers()))
            .and_then(|()| checked(seconds, cases))
    };
    Ok([Box::new(ours), Box::new(theirs)])
}

fn derive(batch: bool) -> Result<[Contender; 2]> {
    let (group, mut theirs) = (Group::named("ffdhe2048")?, Dh::new());
    theirs.generate()?;
    let key = dh::PrivateKey::new(&group, &Natural::from_limbs(&theirs.numbers()[0].to_u64_digits()))?;
    let p = big(group.p().as_limbs());
    // A square, and so in the subgroup.
    let value = move |case: &Case| case.exp.pow(64) % &p;
    let same_value = value.clone();
    let ours = move |cases: &[Case]| {
        let peer = |case| dh::PublicKey::new(&group, &Natural::from_limbs(&value(case).to_u64_digits()));
        let peers = cases.iter().map(peer).collect::<std::result::Result<Vec<_>, _>>()?;
        let (seconds, secrets) = timed(|| match batch {
            true => key.derive_batch(&peers, &one_thread()),
            false => Ok(peers.iter().map(|peer| key.derive(peer)).collect()),
        });
        let results = secrets?.into_iter().map(|secret| Ok(BigUint::from_bytes_be(&secret?)));
        Ok(Turn { seconds, results: results.collect::<Result<_>>()? })
    };
    let theirs = move |cases: &[Case]| {
        let peers: Vec<_> = cases.iter().map(|case| Peer::new(&same_value(case))).collect();
        let (seconds, secrets) =
            timed(|| peers.iter().map(|peer| theirs.derive(peer)).collect::<Result<Vec<_>>>());
        Ok(Turn { seconds, results: secrets?.iter().map(|secret| BigUint::from_bytes_be(secret)).collect() })
    };
    Ok([Box::new(ours), Box::new(theirs)])
}
