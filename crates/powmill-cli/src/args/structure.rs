//! What the user knows about the modulus: `--squared` and `--factors`.

use clap::{Args, ValueEnum};
use powmill::{Crt, Error, Factor, Integer, Modulus, Natural};

use crate::failure::{Context, Result, fail};
use crate::number;

#[derive(Args)]
#[command(next_help_heading = "Modulus")]
pub struct Structure {
    /// Work modulo the square of the modulus given
    #[arg(long)]
    pub squared: bool,
    /// The prime factors of the modulus, as in P,Q^2; each may be @FILE
    #[arg(long, value_name = "P,Q^K,...", value_delimiter = ',')]
    pub factors: Vec<String>,
    /// How to join the results for each factor [default: garner]
    #[arg(long, value_name = "FORM", requires = "factors", ignore_case = true)]
    crt: Option<Form>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Form {
    Garner,
    Gauss,
}

impl Structure {
    /// Makes the modulus of a row.
    pub fn constructor(&self) -> fn(Integer) -> Result<Modulus, Error> {
        if self.squared { Modulus::square_of } else { Modulus::new }
    }

    /// The arguments that are numbers.
    pub fn numbers(&self) -> impl Iterator<Item = &str> {
        self.factors.iter().map(|text| prime_and_power(text).0)
    }

    /// Reads the modulus from the argument called `name`.
    pub fn modulus(&self, name: &str, text: &str, hex: bool) -> Result<Modulus> {
        let value = number::short_argument(name, text, hex)?;
        if self.factors.is_empty() {
            return self.constructor()(value).about(name);
        }
        let plain = Modulus::new(value).about(name)?;
        let factors = (1..).zip(&self.factors).map(|(index, text)| prime_power(index, text, hex));
        let factors = factors.collect::<Result<Vec<_>>>()?;
        let factored = self.product(&factors, 1)?;
        if factored.value() != plain.value() {
            return fail(format!("--factors: their product is not {name}"));
        }
        if self.squared { self.product(&factors, 2) } else { Ok(factored) }
    }

    fn product(&self, factors: &[(Natural, u32)], times: u32) -> Result<Modulus> {
        let factor =
            |(prime, power): &(Natural, u32)| Factor::prime_power(prime.clone(), power.saturating_mul(times));
        let form = match self.crt {
            None | Some(Form::Garner) => Crt::Garner,
            Some(Form::Gauss) => Crt::Gauss,
        };
        Modulus::from_factors(&factors.iter().map(factor).collect::<Vec<_>>(), form, &powmill::Options::new())
            .about("--factors")
    }
}

fn prime_and_power(text: &str) -> (&str, &str) {
    let (prime, power) = text.rsplit_once('^').unwrap_or((text, "1"));
    (prime.trim(), power.trim())
}

/// Reads `P` or `P^K`. `K` is decimal even under `--hex`.
fn prime_power(index: usize, text: &str, hex: bool) -> Result<(Natural, u32)> {
    let name = format!("--factors, factor {index}");
    let (prime, power) = prime_and_power(text);
    let Ok(power @ 1..) = power.parse() else {
        return fail(format!("{name}: the power after ^ must be a decimal number, 1 or more"));
    };
    Ok((number::natural_argument(&name, prime, hex)?, power))
}
