//! Methods, arithmetics and multiplications by name, with the command's parameters as keywords.

use powmill::{Method, Windowing};
use powmill_lab::{Arithmetic, BaseMethod, Blinding, MontgomeryForm, Multiplication, Regular, rns};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::errors::invalid;
use crate::ints;

/// The keywords that no choice has taken yet.
pub struct Parameters<'py>(pub Bound<'py, PyDict>);

fn pick<T: Clone>(what: &str, name: &str, known: &[(&str, T)]) -> PyResult<T> {
    match known.iter().find(|(candidate, _)| candidate.eq_ignore_ascii_case(name)) {
        Some((_, value)) => Ok(value.clone()),
        None => unknown(what, name, known.iter().map(|&(name, _)| name)),
    }
}

fn unknown<'a, T>(what: &str, name: &str, known: impl Iterator<Item = &'a str>) -> PyResult<T> {
    invalid(format_args!("{what} takes {}; not {name:?}", known.collect::<Vec<_>>().join(", ")))
}

const METHODS: &str = "auto fixed-window sliding-window binary binary-rtl binary-parallel k-ary clnw vlnw \
                       chain radix comb bgmw m0m1 periodic";

impl<'py> Parameters<'py> {
    pub fn take(&self, key: &str) -> PyResult<Option<Bound<'py, PyAny>>> {
        let value = self.0.call_method1("pop", (key, self.0.py().None()))?;
        Ok((!value.is_none()).then_some(value))
    }

    /// One too large to hold becomes the largest, for the method's own limit to refuse.
    fn number(&self, key: &str) -> PyResult<Option<u32>> {
        let count = self.take(key)?.map(|value| ints::count(&value, key)).transpose()?;
        Ok(count.map(|count| count.try_into().unwrap_or(u32::MAX)))
    }

    fn named<T: Clone>(&self, key: &str, known: &[(&str, T)]) -> PyResult<Option<T>> {
        self.take(key)?.map(|name| pick(key, name.str()?.to_str()?, known)).transpose()
    }

    /// The engine's method, which is `Auto` beside a regular one.
    pub fn method(&self, name: &str) -> PyResult<(Method, Option<Regular>)> {
        if let Some(&regular) = Regular::ALL.iter().find(|regular| regular.name().eq_ignore_ascii_case(name))
        {
            return Ok((Method::Auto, Some(regular)));
        }
        let (window, lookahead, radix) =
            (|| self.number("window"), || self.number("lookahead"), || self.number("radix"));
        let method = match name.to_ascii_lowercase().as_str() {
            "auto" => Method::Auto,
            "fixed-window" => Method::FixedWindow { window: window()? },
            "small-base" => Method::SmallBase,
            "sliding-window" => Method::SlidingWindow { window: window()? },
            "binary" => Method::Binary,
            "binary-rtl" => Method::BinaryRtl,
            "binary-parallel" => Method::BinaryParallel,
            "k-ary" => Method::KAry { window: window()? },
            "clnw" => Method::Clnw { window: window()? },
            "vlnw" => Method::Vlnw { window: window()?, lookahead: lookahead()? },
            "chain" => {
                let kinds =
                    [("fixed", Windowing::Fixed), ("clnw", Windowing::Clnw), ("vlnw", Windowing::Vlnw)];
                let windowing = self.named("windowing", &kinds)?;
                Method::Chain { windowing, window: window()?, lookahead: lookahead()? }
            }
            "radix" => Method::Radix { radix: radix()? },
            "comb" => Method::Comb { teeth: self.number("teeth")?, blocks: self.number("blocks")? },
            "bgmw" => Method::Bgmw { radix: radix()? },
            "m0m1" => Method::M0m1 { m0: self.number("m0")?, m1: self.number("m1")? },
            "periodic" => Method::Periodic,
            _ => {
                let regular = Regular::ALL.iter().map(|regular| regular.name());
                return unknown("method", name, METHODS.split(' ').chain(regular));
            }
        };
        Ok((method, None))
    }

    pub fn arithmetic(&self, name: &str) -> PyResult<Arithmetic> {
        let arithmetics = [
            ("auto", Arithmetic::Auto),
            ("montgomery", Arithmetic::Montgomery { form: None }),
            ("barrett", Arithmetic::Barrett),
            ("classical", Arithmetic::Classical),
            ("rns-bajard-shenoy", Arithmetic::Rns(rns::Config::BAJARD_SHENOY)),
            ("rns-kawamura", Arithmetic::Rns(rns::Config::KAWAMURA)),
            ("rns-posch", Arithmetic::Rns(rns::Config::POSCH)),
            ("rns-mrs", Arithmetic::Rns(rns::Config::MIXED_RADIX)),
            ("rns-diophantine", Arithmetic::Rns(rns::Config::DIOPHANTINE)),
        ];
        let forms = [
            ("whole-number", MontgomeryForm::WholeNumber),
            ("word-by-word", MontgomeryForm::WordByWord),
            ("interleaved", MontgomeryForm::Interleaved),
        ];
        Ok(match pick("arith", name, &arithmetics)? {
            Arithmetic::Montgomery { .. } => {
                Arithmetic::Montgomery { form: self.named("montgomery", &forms)? }
            }
            Arithmetic::Rns(config) => Arithmetic::Rns(match self.moduli()? {
                Some(moduli) => config.moduli(moduli),
                None => config,
            }),
            other => other,
        })
    }

    fn moduli(&self) -> PyResult<Option<rns::Moduli>> {
        let forms = [
            ("mersenne", rns::Form::Mersenne),
            ("pseudo-mersenne", rns::Form::PseudoMersenne),
            ("generalised-mersenne", rns::Form::GeneralisedMersenne),
        ];
        match (self.number("channel_bits")?, self.named("channel_form", &forms)?) {
            (Some(bits), Some(form)) => Ok(Some(rns::Moduli::OfForm(form, bits))),
            (None, Some(_)) => invalid("channel_form needs channel_bits"),
            (bits, None) => Ok(bits.map(rns::Moduli::Primes)),
        }
    }

    pub fn multiplication(&self, name: &str) -> PyResult<Multiplication> {
        let multiplications = [
            ("auto", Multiplication::Auto),
            ("classical", Multiplication::Classical),
            ("comba", Multiplication::Comba),
            ("karatsuba", Multiplication::Karatsuba { break_point: None, base: None }),
        ];
        let bases = [("classical", BaseMethod::Classical), ("comba", BaseMethod::Comba)];
        Ok(match pick("mul", name, &multiplications)? {
            Multiplication::Karatsuba { .. } => Multiplication::Karatsuba {
                break_point: self.number("break_point")?,
                base: self.named("base_method", &bases)?,
            },
            other => other,
        })
    }

    pub fn blinding(&self) -> PyResult<Blinding> {
        let number = |key| self.take(key)?.map(|value| ints::natural(&value, key)).transpose();
        let blinding = number("blind_message")?.into_iter().fold(Blinding::new(), Blinding::message);
        match (number("blind_exp_multiple")?, number("blind_exp_inverse")?) {
            (None, None) => Ok(blinding),
            (Some(order), None) => Ok(blinding.exponent_multiple(order)),
            (None, Some(order)) => Ok(blinding.exponent_inverse(order)),
            _ => invalid("blind_exp_multiple and blind_exp_inverse cannot be combined"),
        }
    }
}
