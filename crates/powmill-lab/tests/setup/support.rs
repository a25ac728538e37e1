//! The choices to combine, and operands for them.

use powmill::{Error, ErrorKind, Integer, Method, Modulus, Natural, Options, Windowing};
use powmill_lab::{Arithmetic, BaseMethod, MontgomeryForm, Multiplication, Regular, Setup, rns};
use powmill_testkit::BigUint;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum AnyMethod {
    Engine(Method),
    Regular(Regular),
}

pub const FIXED_BASE: [Method; 5] = [
    Method::Radix { radix: None },
    Method::Comb { teeth: None, blocks: None },
    Method::Bgmw { radix: None },
    Method::M0m1 { m0: None, m1: None },
    Method::Periodic,
];

/// Every method that runs on some arithmetic.
pub fn methods() -> Vec<AnyMethod> {
    let plain = [
        Method::Auto,
        Method::FixedWindow { window: None },
        Method::SlidingWindow { window: None },
        Method::Binary,
        Method::BinaryRtl,
        Method::BinaryParallel,
        Method::KAry { window: None },
        Method::Clnw { window: None },
        Method::Vlnw { window: None, lookahead: None },
        Method::Chain { windowing: Some(Windowing::Clnw), window: Some(4), lookahead: None },
    ];
    let engine = plain.into_iter().chain(FIXED_BASE).map(AnyMethod::Engine);
    engine.chain(Regular::ALL.iter().copied().map(AnyMethod::Regular)).collect()
}

pub fn montgomery(form: MontgomeryForm) -> Arithmetic {
    Arithmetic::Montgomery { form: Some(form) }
}

pub fn arithmetics() -> Vec<Arithmetic> {
    let forms = [MontgomeryForm::WholeNumber, MontgomeryForm::WordByWord, MontgomeryForm::Interleaved];
    let systems = rns::Config::NAMES.iter().map(|name| Arithmetic::Rns(name.parse().unwrap()));
    let plain = [Arithmetic::Auto, Arithmetic::Classical, Arithmetic::Barrett];
    plain.into_iter().chain(forms.map(montgomery)).chain(systems).collect()
}

pub const MULTIPLICATIONS: [Multiplication; 5] = [
    Multiplication::Auto,
    Multiplication::Classical,
    Multiplication::Comba,
    Multiplication::Karatsuba { break_point: None, base: None },
    Multiplication::Karatsuba { break_point: Some(1), base: Some(BaseMethod::Comba) },
];

pub fn setup(method: AnyMethod, arithmetic: &Arithmetic, options: &Options) -> Setup {
    match method {
        AnyMethod::Engine(method) => Setup::new(&options.clone().method(method)),
        AnyMethod::Regular(method) => Setup::new(options).regular(method),
    }
    .arithmetic(arithmetic.clone())
}

/// The words in the refusal of this combination, if it has no meaning.
pub fn reason(
    method: AnyMethod,
    arithmetic: &Arithmetic,
    multiplication: Multiplication,
) -> Option<&'static str> {
    let named = multiplication != Multiplication::Auto;
    let word_by_word = [Arithmetic::Auto, montgomery(MontgomeryForm::WordByWord)].contains(arithmetic);
    if matches!(arithmetic, Arithmetic::Rns(_)) && named {
        Some("channel by channel")
    } else if *arithmetic == montgomery(MontgomeryForm::Interleaved)
        && named
        && multiplication != Multiplication::Classical
    {
        Some("rows of a classical product")
    } else if matches!(method, AnyMethod::Regular(Regular::LadderCm | Regular::HalfSplit))
        && (named || !word_by_word)
    {
        Some("its own word-by-word Montgomery product")
    } else {
        None
    }
}

/// Every method on every arithmetic that it runs on, with its name for messages.
pub fn setups(options: &Options) -> Vec<(String, Setup)> {
    let arithmetics = arithmetics();
    let pairs = methods()
        .into_iter()
        .flat_map(|method| arithmetics.iter().map(move |arithmetic| (method, arithmetic)));
    pairs
        .filter(|&(method, arithmetic)| reason(method, arithmetic, Multiplication::Auto).is_none())
        .map(|(method, arithmetic)| {
            (format!("{method:?} on {arithmetic:?}"), setup(method, arithmetic, options))
        })
        .collect()
}

pub fn natural(value: &BigUint) -> Natural {
    Natural::from_limbs(&value.to_u64_digits())
}

pub fn integer(value: i64) -> Integer {
    value.into()
}

pub fn modulus(value: &BigUint) -> Modulus {
    Modulus::new(natural(value)).unwrap()
}

pub fn small_modulus(value: u64) -> Modulus {
    Modulus::new(Natural::from(value)).unwrap()
}

/// A result's limbs, so that its length is compared too, or the kind of its error.
pub fn plain(result: Result<Natural, Error>) -> Result<Vec<u64>, ErrorKind> {
    result.map(|power| power.as_limbs().to_vec()).map_err(|error| error.kind())
}

#[track_caller]
pub fn assert_fails<T>(result: Result<T, Error>, kind: ErrorKind, words: &str) {
    let Err(error) = result else { panic!("expected a failure with {words:?}") };
    assert!(error.kind() == kind && error.to_string().contains(words), "expected {words:?}: {error:?}");
}
