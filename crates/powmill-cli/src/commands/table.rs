//! `powmill table build` and `powmill table info`.

use std::path::Path;

use powmill::{FixedBase, Modulus, TableInfo};

use crate::args::TableBuild;
use crate::failure::{Context, Result, fail};
use crate::progress::Progress;
use crate::{number, output};

pub fn build(args: &TableBuild) -> Result<()> {
    if let Some(method) = args.method.regular() {
        return fail(format!("the {method} method builds no table for a fixed base"));
    }
    let hex = args.settings.hex;
    let options = args.settings.options(args.method.method()?, &Progress::hidden())?.batch_calls();
    let base = number::argument("--base", &args.base, hex)?;
    let modulus = Modulus::new(number::argument("--mod", &args.modulus, hex)?).about("--mod")?;
    let order = args.order.as_ref().map(|text| number::natural_argument("--order", text, hex)).transpose()?;
    if !args.output.exists() {
        output::check_folder(&args.output).about(args.output.display())?;
    }
    let table = match (order, args.settings.exp_bits) {
        (Some(order), _) => FixedBase::with_order(&base, &modulus, &order, &options)?,
        (None, Some(bits)) => FixedBase::new(&base, &modulus, bits, &options)?,
        (None, None) => return fail("a table needs a length: give --exp-bits or --order"),
    };
    table.save(&args.output).about(args.output.display())
}

pub fn info(file: &Path) -> Result<()> {
    let info = TableInfo::read(file).about(file.display())?;
    output::print(format!("{}\n", info.to_string().trim_end()))
}
