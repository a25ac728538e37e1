//! `pow`, and the forms of numbers.

use powmill_testkit::{BigInt, BigUint, Inputs};

use crate::support::{Shell, pipe, power, run};

#[test]
fn every_spelling_of_a_number() {
    for args in ["4 13 497", "0x4 0XD 0x1F1", "+4 013 0_497", "--hex 4 d 1f1 --vartime", "501 13 497"] {
        run(&format!("pow {args}")).prints(if args.contains("--hex") { "1bd\n" } else { "445\n" });
    }
    run("pow --hex 0x4 0xD 1F1").prints("1bd\n");
}

#[test]
fn negative_numbers_are_not_flags() {
    run("pow -5 3 13").prints("5\n");
    run("pow -0x1f 1 100 --vartime").prints("69\n");
    run("pow --vartime 3 -1 7").prints("5\n");
    run("pow -f -1 11 --hex").prints("9\n");
    run("pow -- -5 3 13").prints("5\n");
    pipe("13\n", "batch --base -0x5 --exp -1").prints("5\n");
    run("pow 2 3 -7").refuses("MOD: ");
    run("pow --vartim 2 3").refuses("--vartim");
}

#[test]
fn edge_cases_follow_python() {
    run("pow 0 0 7").prints("1\n");
    run("pow 5 0 1").prints("0\n");
    run("pow 3 200 1024").prints(power(&3, &200, &1024u32.into()));
    run("pow 2 -1 4").refuses("inverse");
    run("pow 2 3 0").refuses("MOD: ");
}

#[test]
fn large_operands_on_every_backend_and_in_every_mode() {
    let mut inputs = Inputs::new(1);
    for shell in Shell::for_each_backend() {
        for mode in ["", "--vartime", "--public exp,mod", "--public base --public MOD", "--exp-bits 300"] {
            let (base, exp, modulus) =
                (-BigInt::from(inputs.bits(2100)), inputs.bits(300), inputs.bits(2048));
            shell.run(&format!("pow {base} {exp:#x} {modulus} {mode}")).prints(power(&base, &exp, &modulus));
        }
    }
}

#[test]
fn a_declared_length_is_enforced() {
    run("pow 4 13 497 --exp-bits 4").prints("445\n");
    run("pow 4 13 497 --exp-bits 3").refuses("exponent");
}

#[test]
fn numbers_from_files() {
    let shell = Shell::new();
    shell.write("openssl", "    00:c3:5f:\r\n    09:ab\r\n");
    shell.write("rfc", "\u{feff}  FFFFFFFF FFFFFFC5\n\n");
    shell.write("notepad", "\u{feff}13\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>());
    shell.write("empty", "\n");
    let expected = BigUint::from(0xc35f09abu32).modpow(&0x13u8.into(), &0xffff_ffff_ffff_ffc5u64.into());
    shell.run("pow --hex @openssl @notepad @rfc").prints(format!("{expected:x}\n"));
    shell.run("pow 4 @notepad 497").prints("445\n");
    shell.run("pow 4 13 @rfc").refuses("MOD: rfc: the number has hexadecimal digits");
    shell.run("pow 4 13 @empty").refuses("missing");
    shell.run("pow 4 13 @absent").refuses("absent: ");
}

#[test]
fn a_wrapped_number_is_joined_and_a_list_is_refused() {
    let shell = Shell::new();
    let run = |lengths: &[usize]| {
        shell.write("n", lengths.iter().map(|&len| "7".repeat(len) + "\r\n\n").collect::<String>());
        shell.run("pow @n 1 1000")
    };
    for wrapped in [&[3][..], &[16, 1], &[64, 64], &[66, 64, 64, 5], &[62, 64, 64, 64]] {
        run(wrapped).prints("777\n");
    }
    for list in [&[1, 2][..], &[3, 3, 3], &[20, 40], &[64, 20, 5], &[64, 63, 64], &[64, 64, 63, 1]] {
        run(list).refuses("BASE: n: the file's lines are too short or uneven");
    }
    shell.write("n", "01:01");
    shell.run("pow @n 1 1000").refuses("so it is hexadecimal");
    shell.run("pow n 1 1000").refuses("BASE: this names a file; write @ before it");
    shell.write("n", "0x01:01");
    shell.run("pow @n 1 1000").prints("257\n");
}

#[test]
fn standard_input_serves_one_input() {
    for call in [
        "pow @- 13 @-",
        "pow @- 13 15 --factors 3,@-^1",
        "batch --base 4 --mod @-",
        "batch - --base @/dev/stdin",
        "multi --mod @-",
        "table build --base @- --mod @- --exp-bits 8 -o table",
    ] {
        Shell::new().pipe("497\n13\n", call).refuses("only one input can come from standard input");
    }
    Shell::new().pipe("497\n", "pow 4 13 @-").prints("445\n");
}

#[test]
fn a_modulus_past_the_limit_is_refused() {
    let shell = Shell::new();
    shell.write("m", format!("0x1{}", "0".repeat(1 << 18)));
    shell.run("pow 2 3 @m").refuses("limit");
}

#[test]
fn no_error_repeats_an_operand() {
    let secret = "8675309123";
    let calls = [
        "pow S.5 3 7",
        "pow 3 Sz 7",
        "pow 3 5 7 S",
        "pow 3 5 7 -S",
        "pow S -1 S",
        "pow 3 5 -S",
        "pow 3 5 7 --hex=S",
        "pow 3 5 7 --public S",
        "pow 3 S 7 --exp-bits 2",
        "batch --baseS",
        "batch - S",
        "S",
    ];
    let rows =
        ["S.0,2,3", "S,2", "1,2,3,S", "S,-1,S", "{\"base\":[S]}", "{\"base\":S S}", "[S]", "\"S\"1,2,3"];
    let calls = calls.iter().map(|call| run(&call.replace('S', secret)));
    for outcome in calls.chain(rows.iter().map(|row| pipe(row.replace('S', secret), "batch --keep-going"))) {
        assert_eq!(outcome.code, Some(2), "{outcome:?}");
        assert!(!format!("{}{}", outcome.stdout, outcome.stderr).contains("75309"), "{outcome:?}");
    }
}
