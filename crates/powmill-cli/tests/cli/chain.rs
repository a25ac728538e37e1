//! `chain`.

use powmill_testkit::{BigUint, Inputs};

use crate::support::run;

/// Follows the printed steps, and returns the last term and the number of steps.
fn follow(output: &str, radix: u32) -> (BigUint, u64) {
    let mut lines = output.lines().take_while(|line| !line.is_empty());
    assert_eq!(lines.next(), Some("a0 = 1"));
    let mut terms = vec![BigUint::from(1u8)];
    for line in lines {
        let words: Vec<_> = line.split(' ').collect();
        let index = |at: usize| words[at][1..].parse::<usize>().unwrap();
        let sum = &terms[index(2)] + &terms[index(4)];
        assert_eq!(index(0), terms.len());
        assert!(words.get(6).is_none_or(|value| *value == sum.to_str_radix(radix)), "{line}");
        terms.push(sum);
    }
    (terms.pop().unwrap(), terms.len() as u64)
}

fn field<'a>(output: &'a str, name: &str) -> &'a str {
    output.lines().find_map(|line| line.strip_prefix(name)).unwrap().trim()
}

fn steps(output: &str, name: &str) -> u64 {
    field(output, name).split(' ').next().unwrap().parse().unwrap()
}

#[test]
fn the_chain_reaches_the_exponent_at_the_cost_shown() {
    let mut inputs = Inputs::new(9);
    for exp in [1u8.into(), 15u8.into(), 65537u32.into(), inputs.bits(255), inputs.bits(4200)] {
        let output = run(&format!("chain {exp}")).ok();
        let length = steps(&output, "chain:");
        assert_eq!(follow(&output, 10), (exp.clone(), length));
        assert_eq!(steps(&output, "binary method:"), exp.bits() + exp.count_ones() - 2);
        assert!(steps(&output, "Schönhage bound:") <= length && length <= steps(&output, "binary method:"));
        run(&format!("chain {exp} {}", field(&output, "found with:"))).prints(&output);
    }
}

#[test]
fn parameters_and_hex() {
    let output = run("chain --hex fedcba987 --windowing vlnw --window 5 --lookahead 2").ok();
    assert_eq!(follow(&output, 16).0, 0xfedcba987u64.into());
    assert!(output.contains(" = fedcba987\n"));
    assert_eq!(field(&output, "found with:"), "--windowing vlnw --window 5 --lookahead 2");
    run("chain 99 --windowing fixed --lookahead 2").refuses("lookahead");
    run("chain 0").refuses("EXP: ");
    run("chain -5").refuses("negative");
}
