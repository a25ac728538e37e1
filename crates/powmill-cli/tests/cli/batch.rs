//! `batch`: right results, in order.

use powmill_testkit::{BigUint, Inputs, shared, vectors};

use crate::support::{Shell, pipe, power};

#[test]
fn the_shared_vectors_on_every_backend() {
    let (Some(cases), Some(path)) = (vectors("modexp.jsonl"), shared("vectors/modexp.jsonl")) else { return };
    let result =
        |case: &powmill_testkit::Value| BigUint::parse_bytes(case["result"].as_str()?.as_bytes(), 16);
    let expected: String = cases.iter().map(|case| format!("{:x}\n", result(case).unwrap())).collect();
    assert_eq!(cases.len(), 164);
    for shell in Shell::for_each_backend() {
        shell.write("modexp.jsonl", std::fs::read(&path).unwrap());
        shell.run("batch --hex modexp.jsonl").prints(&expected);
        shell.run("batch --hex --vartime modexp.jsonl").prints(&expected);
    }
}

#[test]
fn any_operands_may_come_from_flags() {
    let mut inputs = Inputs::new(2);
    for shell in Shell::for_each_backend() {
        for given in 0..7 {
            let shared = [inputs.bits(512), inputs.bits(160), inputs.odd(512)];
            let is_given = |column: usize| given >> column & 1 == 1;
            let (mut rows, mut expected) = (String::new(), String::new());
            for _ in 0..37 {
                let own = [inputs.bits(512), inputs.bits(160), inputs.odd(512)];
                let [base, exp, modulus] =
                    [0, 1, 2].map(|at| if is_given(at) { &shared[at] } else { &own[at] });
                expected += &power(base, exp, modulus);
                rows.extend((0..3).filter(|&at| !is_given(at)).map(|at| format!("{} ", own[at])));
                rows.push('\n');
            }
            let flag = |at: usize| format!("--{} {} ", ["base", "exp", "mod"][at], shared[at]);
            let flags: String = (0..3).filter(|&at| is_given(at)).map(flag).collect();
            shell.pipe(rows, &format!("batch {flags}")).prints(expected);
        }
    }
    pipe("", "batch --base 1 --exp 2 --mod 3").refuses("no column");
}

/// Rows of mixed sizes in which each operand repeats in runs, across the edges of chunks and threads.
fn rows_with_runs(count: usize) -> (Vec<String>, Vec<String>) {
    let mut inputs = Inputs::new(3);
    let mut row = [inputs.bits(100), inputs.bits(20), inputs.bits(100)];
    (0..count)
        .map(|_| {
            for (operand, (run, bits)) in row.iter_mut().zip([(3, 130), (5, 20), (700, 130)]) {
                if inputs.below(run) == 0 {
                    let bits = 1 + inputs.below(bits);
                    *operand = inputs.bits(bits);
                }
            }
            (format!("{},{},{}\n", row[0], row[1], row[2]), power(&row[0], &row[1], &row[2]))
        })
        .unzip()
}

#[test]
fn many_chunks_keep_their_order() {
    let (rows, expected) = rows_with_runs(30_000);
    let (shell, rows, expected) = (Shell::new(), rows.concat(), expected.concat());
    shell.write("rows", &rows);
    for flags in ["--threads 1", "--threads 3", "--threads 3 --vartime"] {
        assert!(shell.run(&format!("batch rows {flags}")).ok() == expected, "{flags}");
    }
    assert!(shell.pipe(&rows, "batch - --threads 2").ok() == expected);
}

#[test]
fn a_bad_row_far_in_keeps_every_row_before_it() {
    let (mut rows, mut expected) = rows_with_runs(20_000);
    for (bad, message) in
        [("2,-1,4\n", "line 15001, column 1 (base): "), ("2,x,5\n", "line 15001, column 2 (exp): ")]
    {
        rows[15_000] = bad.to_owned();
        assert!(pipe(rows.concat(), "batch --threads 3").fails_with(message) == expected[..15_000].concat());

        let output =
            pipe(rows.concat(), "batch --threads 3 --keep-going").fails_with("1 of 20000 rows failed");
        let error = output.lines().nth(15_000).unwrap();
        assert!(error.starts_with(&format!("error: {message}")), "{error}");
        expected[15_000] = format!("{error}\n");
        assert!(output == expected.concat());
    }
}

#[test]
fn keep_going_keeps_rows_aligned() {
    let rows = "oops\n4,13,497\n# note\n3,1,0\n\n3,2,497\n\"3,2,497\n2,-1,4\n2,10,1000\n";
    let output = pipe(rows, "batch --keep-going").fails_with("4 of 7 rows failed");
    let starts: Vec<_> = output.lines().map(|line| line.split(',').next().unwrap()).collect();
    assert_eq!(
        starts,
        ["error: line 1", "445", "error: line 4", "9", "error: line 7", "error: line 8", "24"]
    );
    pipe("4,13,497\n", "batch --keep-going").prints("445\n");
}

#[test]
fn no_rows_give_no_results() {
    for input in ["", "\n", "# nothing\n", "base,exp,mod\n", "\u{feff}", ",,\n"] {
        pipe(input, "batch").prints("");
    }
}

#[test]
fn bad_settings_are_named() {
    pipe("", "batch absent.csv").refuses("absent.csv: ");
    pipe("", "batch .").refuses(".: ");
    pipe("", "batch --threads 0").refuses("--threads");
    pipe("", "batch --memory lots").refuses("64MiB");
    pipe("", "batch --mod 0").refuses("--mod: ");
    pipe("", "batch --base --mod 5").refuses("error");
    Shell::new().with("POWMILL_BACKEND", "gpu").run("batch").refuses("POWMILL_BACKEND");
    Shell::new().with("POWMILL_THREADS", "many").run("batch").refuses("POWMILL_THREADS");
}
