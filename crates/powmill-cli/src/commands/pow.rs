//! `powmill pow`.

use crate::args::Pow;
use crate::failure::Result;
use crate::number;
use crate::progress::Progress;

pub fn run(args: &Pow) -> Result<()> {
    let hex = args.settings.hex;
    let options = args.settings.options(args.method.method()?, &Progress::hidden())?;
    let base = number::argument("BASE", &args.base, hex)?;
    let exp = number::argument("EXP", &args.exp, hex)?;
    let modulus = args.structure.modulus("MOD", &args.modulus, hex)?;
    number::print_result(&modulus.pow_with(&base, &exp, &options)?, hex)
}
