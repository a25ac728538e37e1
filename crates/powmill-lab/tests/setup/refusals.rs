//! Choices that would expose a secret, or that have no meaning on their own.

use powmill::{ErrorKind::InvalidOption, Method, Natural, Operand, Options};
use powmill_lab::{Arithmetic, Blinding, Multiplication, Regular, Setup};

use crate::support::*;

#[test]
fn a_method_is_refused_exactly_when_it_would_expose_a_secret() {
    let operands = [Operand::Base, Operand::Exponent, Operand::Modulus];
    for (method, secret) in methods().into_iter().flat_map(|method| operands.map(|secret| (method, secret))) {
        let options =
            operands.into_iter().filter(|&other| other != secret).fold(Options::new(), Options::public);
        let exposed = match method {
            AnyMethod::Regular(Regular::HalfSplit) | AnyMethod::Engine(Method::Periodic) => {
                secret != Operand::Exponent
            }
            AnyMethod::Regular(_) => false,
            AnyMethod::Engine(method) => {
                secret == Operand::Exponent
                    && !["auto", "fixed-window", "radix", "comb", "m0m1"].contains(&method.name())
            }
        };
        let power =
            setup(method, &Arithmetic::Auto, &options).pow(&integer(4), &integer(13), &small_modulus(497));
        match exposed {
            true => assert_fails(power, InvalidOption, &format!("would expose the {secret}")),
            false => assert_eq!(plain(power), Ok(vec![445]), "{method:?}"),
        }
    }
}

#[test]
fn each_call_refuses_a_bad_setup() {
    let with = |method| Setup::new(&Options::new().vartime().method(method));
    let karatsuba = |words| Multiplication::Karatsuba { break_point: Some(words), base: None };
    let cases = [
        (with(Method::Binary).regular(Regular::Ladder), "two methods are named, binary and ladder"),
        (with(Method::SmallBase), "runs only in the engine"),
        (with(Method::Straus { window: None }), "for a product of powers"),
        (with(Method::KAry { window: Some(17) }), "window must be from 1 to 16"),
        (with(Method::Radix { radix: Some(1) }), "radix"),
        (with(Method::Auto).multiplication(karatsuba(0)), "from 1 to 16384, not 0"),
        (with(Method::Auto).multiplication(karatsuba(16385)), "from 1 to 16384, not 16385"),
        (with(Method::Auto).blinding(Blinding::new().message(Natural::from(3))), "needs a regular method"),
        (Setup::new(&Options::new().threads(0)), "thread count"),
    ];
    let (two, modulus) = (integer(2), small_modulus(497));
    for (mut setup, words) in cases {
        assert_fails(setup.check(), InvalidOption, words);
        assert_fails(setup.pow(&two, &two, &modulus), InvalidOption, words);
        assert_fails(setup.trace(&two, &two, &modulus), InvalidOption, words);
        assert_fails(setup.pow_batch(&[]), InvalidOption, words);
    }
}
