//! Searches for primes. Their times vary by chance, so the rows are means.

use powmill::{Natural, Options};
use powmill_crypto::rsa::PrivateKey;
use powmill_crypto::{Generation, primes};

use crate::Result;
use crate::peers::openssl::rsa as openssl;
use crate::race::timed;
use crate::report::{Report, Verdict, ratio};

const NOTE: &str = "Milliseconds: the mean of the runs, and its standard error. OpenSSL's RSA keys also have the \
    auxiliary primes of FIPS 186, and it confirms a prime by 64 Miller-Rabin rounds.";

/// How many of our searches run for each of OpenSSL's.
const OURS_PER_ROUND: usize = 8;

type Search<'a> = &'a dyn Fn() -> Result<Vec<Natural>>;
type Test = fn(&Natural, &Options) -> std::result::Result<bool, powmill::Error>;

pub fn run(report: &mut Report) -> Result<()> {
    report.table("Keys and primes", NOTE, &["", "powmill", "OpenSSL", "runs", "ratio"]);
    let (options, natural) =
        (Options::new(), |value: &powmill_testkit::BigUint| Natural::from_limbs(&value.to_u64_digits()));
    let generation = Generation::new().options(&options.clone().threads(1));
    let searches: [(&str, usize, Search, Search, Test); 2] = [
        (
            "RSA-2048 key",
            40,
            &|| Ok(PrivateKey::generate(2048, &generation)?.primes().to_vec()),
            &|| Ok(openssl::Key::generate(2048, 2)?.primes().iter().map(natural).collect()),
            primes::is_prime,
        ),
        (
            "1024-bit safe prime",
            20,
            &|| Ok(vec![primes::generate_safe(1024, &generation)?]),
            &|| Ok(vec![natural(&openssl::safe_prime(1024)?)]),
            primes::is_safe_prime,
        ),
    ];
    for (label, rounds, ours, theirs, is_right) in searches {
        if !report.wants(label) {
            continue;
        }
        let time = |search: Search| -> Result<f64> {
            let (seconds, found) = timed(search);
            for prime in found? {
                if !is_right(&prime, &options)? || prime.as_limbs().len() != 16 {
                    return Err(format!("{label}: a search gave a number of the wrong kind").into());
                }
            }
            Ok(1e3 * seconds)
        };
        let (mut own, mut peer) = (Vec::new(), Vec::new());
        for _ in 0..if report.quick { 2 } else { rounds } {
            peer.push(time(theirs)?);
            for _ in 0..OURS_PER_ROUND {
                own.push(time(ours)?);
            }
        }
        let speed = mean(&peer) / mean(&own);
        let cells =
            [summary(&own), summary(&peer), format!("{} and {}", own.len(), peer.len()), ratio(speed)];
        report.row(label, &cells, Some(Verdict::at_least(speed, 1.5)))?;
    }
    Ok(())
}

fn mean(times: &[f64]) -> f64 {
    times.iter().sum::<f64>() / times.len() as f64
}

fn summary(times: &[f64]) -> String {
    let (mean, count) = (mean(times), times.len() as f64);
    let variance = times.iter().map(|time| (time - mean).powi(2)).sum::<f64>() / (count - 1.0);
    format!("{mean:.1} ± {:.1}", (variance / count).sqrt())
}
