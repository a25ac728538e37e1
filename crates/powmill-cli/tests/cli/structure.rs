//! `--squared` and `--factors`.

use powmill_testkit::{BigUint, Inputs};

use crate::support::{Shell, pipe, power, run};

#[test]
fn squared_works_modulo_the_square() {
    let mut inputs = Inputs::new(6);
    for shell in Shell::for_each_backend() {
        let rows: Vec<_> = (0..9).map(|_| [inputs.bits(1000), inputs.bits(200), inputs.odd(512)]).collect();
        let [base, exp, root] = &rows[0];
        shell.run(&format!("pow {base} {exp} {root} --squared")).prints(power(base, exp, &(root * root)));

        let text: String = rows.iter().map(|[base, exp, _]| format!("{base} {exp}\n")).collect();
        let expected: String = rows.iter().map(|[base, exp, _]| power(base, exp, &(root * root))).collect();
        shell.pipe(text, &format!("batch --squared --mod {root}")).prints(expected);

        let text: String = rows.iter().map(|[base, exp, root]| format!("{base} {exp} {root}\n")).collect();
        let expected: String =
            rows.iter().map(|[base, exp, root]| power(base, exp, &(root * root))).collect();
        shell.pipe(text, "batch --squared").prints(expected);
    }
    run("pow 2 10 10 --squared").prints("24\n");
    run("pow 2 10 -10 --squared").refuses("MOD: ");
}

#[test]
fn factors_give_the_same_results() {
    let mersenne = |bits: u32| (BigUint::from(1u8) << bits) - 1u8;
    let (p, q, mut inputs) = (mersenne(521), mersenne(127), Inputs::new(7));
    let modulus = &p * &q * &q * 3u8;
    let rows = [[inputs.bits(800), inputs.bits(800)], [&q * 3u8, 1u8.into()], [q.clone(), &q * (&q - 1u8)]];
    let text: String = rows.iter().map(|[base, exp]| format!("{base} {exp}\n")).collect();
    for shell in Shell::for_each_backend() {
        shell.write("p", p.to_string());
        shell.write("q", q.to_string());
        for flags in ["", "--crt garner", "--crt gauss", "--squared"] {
            let full = if flags == "--squared" { &modulus * &modulus } else { modulus.clone() };
            let expected: Vec<_> = rows.iter().map(|[base, exp]| power(base, exp, &full)).collect();
            let flags = format!("--factors @p,@q^2,0x3 {flags}");
            shell.run(&format!("pow {} {} {modulus} {flags}", rows[0][0], rows[0][1])).prints(&expected[0]);
            shell.pipe(&text, &format!("batch --mod {modulus} {flags}")).prints(expected.concat());
        }
    }
    run("pow 2 10 1000 --factors 2^3,5^3").prints("24\n");
}

#[test]
fn wrong_factors_are_refused() {
    run("pow 4 13 497 --factors 7,73").refuses("their product is not MOD");
    run("pow 4 13 49 --factors 7,7").refuses("--factors: ");
    run("pow 4 13 497 --factors 7,71^0").refuses("factor 2: the power");
    run("pow 4 13 497 --factors 7,-71").refuses("factor 2: the number is negative");
    run("pow 4 13 497 --factors 7^4000000000,71").refuses("--factors: the power");
    run("pow 4 13 1001 --factors 7,143").refuses("prime");
    run("pow 4 13 497 --crt gauss").refuses("--factors");
    pipe("4 13 497\n", "batch --factors 7,71").refuses("--factors needs --mod");
}
