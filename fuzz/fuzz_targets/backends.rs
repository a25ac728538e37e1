//! Single, batch, fixed-base, fixed-exponent and multi-exponentiation calls on every back end, against num-bigint.

#![no_main]

use powmill::{
    Backend, Batch, Error, ErrorKind, FixedBase, FixedExponent, Integer, Method, Modulus, Natural, Options,
    Row, Term, multi_pow, product_batch,
};
use powmill_fuzz::signed;
use powmill_testkit::{BigUint, Inputs, big, oracle};

/// The input as a series of choices. Past its end every choice is 0.
struct Choices<'a>(std::slice::Iter<'a, u8>);

impl Choices<'_> {
    fn below(&mut self, bound: usize) -> usize {
        self.0.next().map_or(0, |&byte| usize::from(byte) % bound)
    }

    /// Runs of words that the fuzzer spells out, of edge values, and of pseudorandom words.
    fn natural(&mut self, words: usize) -> Natural {
        let mut limbs = Vec::new();
        while limbs.len() < words {
            let run = words - limbs.len() - self.below(words - limbs.len());
            match self.below(6) {
                0 => limbs.extend(Inputs::new(self.below(256) as u64 + self.0.len() as u64).limbs(run)),
                1 => limbs.push(u64::from_le_bytes(std::array::from_fn(|_| self.below(256) as u8))),
                2 => limbs.push(1 << self.below(64)),
                3 => limbs.push(u64::MAX - self.below(256) as u64),
                4 => limbs.extend(vec![u64::MAX; run]),
                _ => limbs.extend(vec![0; run]),
            }
        }
        Natural::from_limbs(&limbs)
    }

    fn integer(&mut self, words: usize) -> Integer {
        let magnitude = self.natural(words);
        if self.below(16) == 15 { Integer::negative(magnitude) } else { magnitude.into() }
    }

    fn modulus(&mut self, words: usize, squared: bool) -> Option<Modulus> {
        let mut limbs = self.natural(words).as_limbs().to_vec();
        limbs[0] |= u64::from(self.below(4) < 3);
        let value = Natural::from_limbs(&limbs);
        if squared { Modulus::square_of(value) } else { Modulus::new(value) }.ok()
    }
}

type Powers = Vec<Result<Natural, Error>>;

/// `None` stands for a missing inverse, the only error that these inputs allow.
fn compare(options: &Options, expected: &[Option<BigUint>], call: impl Fn(&Options) -> Powers) {
    for &backend in Backend::ALL.iter().filter(|backend| backend.is_supported()) {
        let found = call(&options.clone().backend(backend)).into_iter().map(|power| match power {
            Err(error) if error.kind() == ErrorKind::NoInverse => None,
            power => Some(big(power.unwrap().as_limbs())),
        });
        assert_eq!(found.collect::<Vec<_>>(), expected, "{backend}");
    }
}

fn power(base: &Integer, exp: &Integer, modulus: &Modulus) -> Option<BigUint> {
    oracle(&signed(base), &signed(exp), &big(modulus.value().as_limbs()))
}

fn product(factors: impl IntoIterator<Item = Option<BigUint>>, modulus: &Modulus) -> Option<BigUint> {
    Some(factors.into_iter().product::<Option<BigUint>>()? % big(modulus.value().as_limbs()))
}

fn check(mut choices: Choices) -> Option<()> {
    let (call, squared) = (choices.below(6), choices.below(4) == 3);
    let options = Options::new().threads(1).uses(1 << choices.below(8));
    let options = if choices.below(2) == 1 { options.vartime() } else { options };
    // Mostly small, for speed; the largest reach Karatsuba's method.
    let most_words = [4, 4, 12, 12, 12, 20, 36, 100][choices.below(8)];
    let (words, rows, exp_words) =
        (1 + choices.below(most_words), 1 + choices.below(20), 1 + choices.below(2));
    let modulus = choices.modulus(words, squared)?;
    let base_words = 1 + choices.below(2 * modulus.value().as_limbs().len());
    let bases: Vec<_> = (0..rows).map(|_| choices.integer(base_words)).collect();
    let exps: Vec<_> = (0..rows).map(|_| choices.integer(exp_words)).collect();
    let own_powers = || bases.iter().zip(&exps).map(|(base, exp)| power(base, exp, &modulus));
    let fixed_powers = || exps.iter().map(|exp| power(&bases[0], exp, &modulus));
    let table = |options: &Options| FixedBase::new(&bases[0], &modulus, 64 * exp_words, options).unwrap();

    match call {
        0 => compare(&options, &[own_powers().next()?], |options| {
            vec![modulus.pow_with(&bases[0], &exps[0], options)]
        }),
        1 => {
            let moduli = [modulus.clone(), choices.modulus(words, squared)?];
            let moduli: Vec<_> = (0..rows).map(|_| &moduli[choices.below(2)]).collect();
            let batch: Vec<_> = (0..rows).map(|i| Row::new(&bases[i], &exps[i], moduli[i])).collect();
            let expected: Vec<_> = (0..rows).map(|i| power(&bases[i], &exps[i], moduli[i])).collect();
            compare(&options, &expected, |options| Batch::new(options).unwrap().run(&batch).unwrap());
        }
        2 => {
            let size = 1 + choices.below(6) as u32;
            let methods = [
                Method::Auto,
                Method::Radix { radix: Some(1 + size * size) },
                Method::Comb { teeth: Some(size), blocks: Some(1 + choices.below(4) as u32) },
            ];
            let expected: Vec<_> = fixed_powers().take(1).chain(fixed_powers()).collect();
            compare(&options.method(methods[choices.below(3)]), &expected, |options| {
                let table = table(options);
                [vec![table.pow(&exps[0])], table.pow_batch(&exps).unwrap()].concat()
            });
        }
        3 => {
            let expected: Vec<_> = bases.iter().map(|base| power(base, &exps[0], &modulus)).collect();
            compare(&options, &expected, |options| {
                FixedExponent::new(&exps[0], &modulus, options).unwrap().pow_batch(&bases).unwrap()
            });
        }
        4 => compare(&options, &[product(own_powers(), &modulus)], |options| {
            vec![multi_pow(&bases, &exps, &modulus, options)]
        }),
        _ => {
            let expected: Vec<_> = fixed_powers()
                .zip(own_powers())
                .map(|(fixed, own)| product([fixed, own], &modulus))
                .collect();
            compare(&options, &expected, |options| {
                let table = table(options);
                product_batch(&[Term::fixed(&table, &exps), Term::per_row(&bases, &exps)], &modulus, options)
                    .unwrap()
            });
        }
    }
    Some(())
}

libfuzzer_sys::fuzz_target!(|bytes: &[u8]| {
    check(Choices(bytes.iter()));
});
