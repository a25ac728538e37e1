//! `table build`, `table info` and `batch --table`.

use powmill_testkit::{BigUint, Inputs};

use crate::support::{Shell, power};

#[test]
fn a_table_from_one_backend_serves_them_all() {
    let mut inputs = Inputs::new(8);
    let (base, modulus) = (inputs.bits(600), (BigUint::from(1u8) << 521) - 1u8);
    // The last exponent is longer than the table.
    let exps: Vec<_> =
        (0..20).map(|index| inputs.bits(10 * index)).chain([BigUint::from(3u8) << 400]).collect();
    let rows: String = exps.iter().map(|exp| format!("{exp}\n")).collect();
    let expected: String = exps.iter().map(|exp| power(&base, exp, &modulus)).collect();
    let builder = Shell::new();
    for (method, mode) in [
        ("auto", ""),
        ("radix", ""),
        ("comb", ""),
        ("m0m1", ""),
        ("bgmw", "--vartime"),
        ("periodic", "--vartime"),
    ] {
        let shape = format!("--exp-bits 192 --memory 64KiB --method {method} {mode}");
        builder.run(&format!("table build --base {base} --mod {modulus} {shape} -o table")).prints("");
        let info = builder.run("table info table").ok();
        assert!(method == "auto" || info.contains(method), "{info}");
        for shell in Shell::for_each_backend() {
            std::fs::copy(builder.path("table"), shell.path("table")).unwrap();
            shell.pipe(&rows, &format!("batch --table table {mode}")).prints(&expected);
        }
    }
    assert_eq!(builder.files(), ["table"]);
}

#[test]
fn an_order_reduces_exponents() {
    let shell = Shell::new();
    shell.run("table build --base 4 --mod 23 --order 11 -o table").prints("");
    shell.pipe("3\n1100000000000000000000003\n-1\n", "batch --table table").prints("18\n18\n6\n");
    shell.run("table build --base 4 --mod 23 --order 11 --exp-bits 2 -o table").prints("");
    shell.pipe("14\n", "batch --table table").prints("18\n");
    shell.run("table build --base 4 --mod 23 --order 10 -o wrong").refuses("order");
    shell.run("table build --base 4 --mod 23 -o wrong").refuses("--exp-bits");
    assert_eq!(shell.files(), ["table"]);
}

#[test]
fn flags_must_agree_with_the_table() {
    let shell = Shell::new();
    shell.run("table build --base 4 --mod 497 --exp-bits 64 --memory 16KiB -o table").prints("");
    shell.pipe("13\n", "batch --table table --base 501 --mod 0x1f1").prints("445\n");
    shell.pipe("13\n", "batch --table table --base 5").refuses("another base");
    shell.pipe("13\n", "batch --table table --mod 499").refuses("another modulus");
    shell.pipe("13\n", "batch --table table --method comb").refuses("--method");
    shell.pipe("13\n", "batch --table table --squared").refuses("--squared");
    shell.pipe("base,exp\n5,13\n", "batch --table table").refuses("--table also gives");
}

#[test]
fn a_damaged_table_is_refused() {
    let shell = Shell::new();
    shell.run("table build --base 4 --mod 497 --exp-bits 64 --memory 16KiB -o table").prints("");
    let mut bytes = std::fs::read(shell.path("table")).unwrap();
    let middle = bytes.len() / 2;
    shell.write("short", &bytes[..middle]);
    bytes[middle] ^= 1;
    shell.write("flipped", bytes);
    shell.write("text", "4,13,497\n");
    for name in ["short", "flipped", "text", "absent"] {
        shell.run(&format!("table info {name}")).refuses(&format!("error: {name}: "));
        shell.pipe("13\n", &format!("batch --table {name}")).refuses(&format!("error: {name}: "));
    }
}
