//! `--method` and its parameters.

use clap::{Args, ValueEnum};
use powmill::Method;
use powmill_lab::Regular;

use crate::failure::{Result, fail};

const HEADING: &str = "Method (the planner chooses whatever is left out)";

#[derive(Args)]
#[command(next_help_heading = HEADING)]
pub struct MethodFlags {
    /// The method to run; radix, comb, bgmw, m0m1 and periodic need a fixed base
    #[arg(long, value_name = "NAME", ignore_case = true)]
    method: Option<Name>,
    /// Bits in a window, for fixed-window, sliding-window, k-ary, clnw, vlnw and chain
    #[arg(long, value_name = "BITS")]
    window: Option<u32>,
    /// The run of zeros that ends a window, for vlnw and chain
    #[arg(long, value_name = "Q")]
    lookahead: Option<u32>,
    /// How chain cuts the exponent into windows
    #[arg(long, value_name = "KIND", ignore_case = true)]
    windowing: Option<Windowing>,
    /// The radix of the exponent's digits, for radix and bgmw
    #[arg(long, value_name = "R")]
    radix: Option<u32>,
    /// Exponent bits in one lookup, for comb
    #[arg(long, value_name = "H")]
    teeth: Option<u32>,
    /// Separate tables, for comb
    #[arg(long, value_name = "V")]
    blocks: Option<u32>,
    /// The larger factor of the radix, for m0m1
    #[arg(long, value_name = "N")]
    m0: Option<u32>,
    /// The smaller factor of the radix, for m0m1
    #[arg(long, value_name = "N")]
    m1: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Name {
    Auto,
    FixedWindow,
    SmallBase,
    SlidingWindow,
    Binary,
    BinaryRtl,
    BinaryParallel,
    KAry,
    Clnw,
    Vlnw,
    Chain,
    MultiplyAlways,
    SquareAlways,
    SquareMultiplyAlways,
    Ladder,
    LadderCm,
    HalfSplit,
    Radix,
    Comb,
    Bgmw,
    M0m1,
    Periodic,
}

#[derive(Clone, Copy, ValueEnum)]
enum Windowing {
    Fixed,
    Clnw,
    Vlnw,
}

impl From<Windowing> for powmill::Windowing {
    fn from(windowing: Windowing) -> Self {
        match windowing {
            Windowing::Fixed => Self::Fixed,
            Windowing::Clnw => Self::Clnw,
            Windowing::Vlnw => Self::Vlnw,
        }
    }
}

impl MethodFlags {
    /// The regular method, if one is named.
    pub fn regular(&self) -> Option<Regular> {
        Some(match self.method? {
            Name::MultiplyAlways => Regular::MultiplyAlways,
            Name::SquareAlways => Regular::SquareAlways,
            Name::SquareMultiplyAlways => Regular::SquareMultiplyAlways,
            Name::Ladder => Regular::Ladder,
            Name::LadderCm => Regular::LadderCm,
            Name::HalfSplit => Regular::HalfSplit,
            _ => return None,
        })
    }

    /// The engine's method, which is `Auto` beside a regular one.
    pub fn method(&self) -> Result<Method> {
        let Self { window, lookahead, radix, teeth, blocks, m0, m1, .. } = *self;
        let windowing = self.windowing.map(Into::into);
        let (method, takes): (Method, &[&str]) = match self.method.unwrap_or(Name::Auto) {
            Name::Auto
            | Name::MultiplyAlways
            | Name::SquareAlways
            | Name::SquareMultiplyAlways
            | Name::Ladder
            | Name::LadderCm
            | Name::HalfSplit => (Method::Auto, &[]),
            Name::FixedWindow => (Method::FixedWindow { window }, &["--window"]),
            Name::SmallBase => (Method::SmallBase, &[]),
            Name::SlidingWindow => (Method::SlidingWindow { window }, &["--window"]),
            Name::Binary => (Method::Binary, &[]),
            Name::BinaryRtl => (Method::BinaryRtl, &[]),
            Name::BinaryParallel => (Method::BinaryParallel, &[]),
            Name::KAry => (Method::KAry { window }, &["--window"]),
            Name::Clnw => (Method::Clnw { window }, &["--window"]),
            Name::Vlnw => (Method::Vlnw { window, lookahead }, &["--window", "--lookahead"]),
            Name::Chain => {
                (Method::Chain { windowing, window, lookahead }, &["--windowing", "--window", "--lookahead"])
            }
            Name::Radix => (Method::Radix { radix }, &["--radix"]),
            Name::Comb => (Method::Comb { teeth, blocks }, &["--teeth", "--blocks"]),
            Name::Bgmw => (Method::Bgmw { radix }, &["--radix"]),
            Name::M0m1 => (Method::M0m1 { m0, m1 }, &["--m0", "--m1"]),
            Name::Periodic => (Method::Periodic, &[]),
        };
        let given = [
            ("--window", window.is_some()),
            ("--lookahead", lookahead.is_some()),
            ("--windowing", windowing.is_some()),
            ("--radix", radix.is_some()),
            ("--teeth", teeth.is_some()),
            ("--blocks", blocks.is_some()),
            ("--m0", m0.is_some()),
            ("--m1", m1.is_some()),
        ];
        match given.iter().find(|(flag, given)| *given && !takes.contains(flag)) {
            None => Ok(method),
            Some((flag, _)) => refuse(flag, self.regular().map_or(method.name(), Regular::name), takes),
        }
    }
}

fn refuse<T>(flag: &str, name: &str, takes: &[&str]) -> Result<T> {
    fail(match (name, takes) {
        ("auto", _) => format!("{flag} needs a --method that takes it"),
        (_, []) => format!("--method {name} does not take {flag}; it has no parameters"),
        _ => format!("--method {name} does not take {flag}; it takes {}", takes.join(", ")),
    })
}

#[derive(Args)]
#[command(next_help_heading = HEADING)]
pub struct ProductFlags {
    /// The method to run
    #[arg(long, value_name = "NAME", ignore_case = true)]
    method: Option<ProductName>,
    /// Bits in a window
    #[arg(long, value_name = "BITS")]
    window: Option<u32>,
}

#[derive(Clone, Copy, ValueEnum)]
enum ProductName {
    Auto,
    Straus,
    Pippenger,
}

impl ProductFlags {
    pub fn method(&self) -> Result<Method> {
        match (self.method.unwrap_or(ProductName::Auto), self.window) {
            (ProductName::Auto, None) => Ok(Method::Auto),
            (ProductName::Auto, Some(_)) => refuse("--window", "auto", &[]),
            (ProductName::Straus, window) => Ok(Method::Straus { window }),
            (ProductName::Pippenger, window) => Ok(Method::Pippenger { window }),
        }
    }
}

#[derive(Args)]
#[command(next_help_heading = "Shape (the shortest chain found settles whatever is left out)")]
pub struct ChainFlags {
    /// How to cut the exponent into windows
    #[arg(long, value_name = "KIND", ignore_case = true)]
    windowing: Option<Windowing>,
    /// Bits in a window
    #[arg(long, value_name = "BITS")]
    pub window: Option<u32>,
    /// The run of zeros that ends a vlnw window
    #[arg(long, value_name = "Q")]
    pub lookahead: Option<u32>,
}

impl ChainFlags {
    pub fn windowing(&self) -> Option<powmill::Windowing> {
        self.windowing.map(Into::into)
    }
}
