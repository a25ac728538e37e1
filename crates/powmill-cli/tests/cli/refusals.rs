//! Ambiguous input is refused, with its line, column and cause.

use std::io::Write;

use crate::support::{Outcome, Shell, pipe};

#[test]
fn numbers_that_a_spreadsheet_changed() {
    for flags in ["", "--hex"] {
        for cell in ["1.23457E+30", "1,23457E+30", "1E+30", "-1.2e30"] {
            pipe(format!("4;{cell};497"), &format!("batch {flags}"))
                .refuses("line 1, column 2 (exp): the number is in scientific notation, so a spreadsheet may have rounded");
        }
        for cell in ["\"1,234\"", "1.234", "12.0", "1 234", "1'234"] {
            pipe(format!("4,13,{cell}"), &format!("batch {flags}"))
                .refuses("column 3 (mod): the number has a decimal point");
        }
    }
    pipe("1e5,2,3", "batch").refuses("scientific");
    pipe("\u{2212}4,13,497", "batch").refuses("not ASCII");
    pipe("4,ff,497", "batch").refuses("--hex");
    pipe("#N/A,13,497", "batch").refuses("column 1 (base): the cell holds a spreadsheet error");
}

#[test]
fn too_many_or_too_few_cells() {
    pipe("4,13,1,497", "batch").refuses("line 1, column 4: the row has 4 cells but should have 3");
    pipe("4,13", "batch").refuses("line 1, column 3 (mod): the row has 2 cells");
    pipe("4,,497", "batch").refuses("column 2 (exp): the number is missing");
    pipe("4\t\t497", "batch --mod 7").refuses("3 cells");
    pipe("1,234", "batch --base 2 --mod 7").refuses("thousands");
    pipe("4,13,497", "batch --mod 497").refuses("should have 2 (base, exp)");
    pipe("base,exp,mod,result\n4,497,445", "batch")
        .refuses("line 2, column 4: the row has 3 cells but the header has 4");
    pipe("base,exp,mod,\n4,13,1,497", "batch").refuses("4 cells");
    assert_eq!(pipe("2;3\n1,5\n", "batch --mod 7").fails_with("separates cells with semicolons"), "1\n");
}

#[test]
fn doubtful_headers_stop_even_keep_going() {
    let refuses = |file, flags, message| pipe(file, &format!("batch --keep-going {flags}")).refuses(message);
    refuses(
        "base,exp,mod,Exponent\n1,2,3,4\n",
        "",
        "line 1: the header names exp a second time, in column 4",
    );
    refuses("n,exp,base\n497,13,4\n", "", "line 1: the header has no column named mod");
    refuses("base,exp,mod\n4,13,497\n", "--mod 5", "the header names mod, which --mod also gives");
    refuses("# mod,exp,base\n497,13,4\n", "", "line 1: this comment names the columns in another order");
    let joined = "base,exp,mod\n4,13,497\nmod,exp,base\n497,13,4\n";
    assert_eq!(pipe(joined, "batch --keep-going").fails_with("line 3: this header"), "445\n");
}

#[test]
fn no_row_is_dropped_in_silence() {
    pipe("Title\n4,13,497\n", "batch").refuses("line 1");
    pipe("b,e,m\n4,13,497\n", "batch --hex").refuses("a header must name the columns base, exp, mod");
    pipe("id,base,exp,mod\n#1,4,13,497\n", "batch")
        .refuses("line 2, column 1: this could be a row or a comment");
    pipe("base\nthe base\n5\n", "batch --exp 2 --mod 7").refuses("line 2");
    pipe("base,exp,mod,note\n4,13,x,\n4,13,497,\n", "batch").refuses("line 2");
    pipe("4,13,497\n2,10,1000\nTotal,,\n", "batch").fails_with("line 3");
}

#[test]
fn bad_quoting() {
    pipe("\"4\"4,13,497", "batch").refuses("column 1 (base): there is text after the closing quote");
    let start = "base,exp,mod,note\n4,13,497,\n";
    for (rest, message) in [
        ("2,2,5,\"a\n3,3,5,b\n", "line 3: a quote is opened and never closed"),
        ("2,2,5,\"a\n3,3,5,\"b\n4,4,5,c\n", "line 3, column 4: there is text after the closing quote"),
        ("2,2,5,a # b,\"c\n3,3,5,d\"\n", "line 3, column 4: a comment opens a quote"),
    ] {
        assert_eq!(pipe(format!("{start}{rest}"), "batch --keep-going").fails_with(message), "445\n");
    }
}

#[test]
fn doubtful_json() {
    let refuses = |exp, flags, message| {
        pipe(format!("{{\"base\":\"4\",\"mod\":\"497\"{exp}}}"), &format!("batch {flags}")).refuses(message)
    };
    refuses(",\"exp\":13", "--hex", "line 1, key \"exp\": a JSON number is decimal");
    refuses(",\"exp\":13.0", "", "decimal point");
    refuses(",\"exp\":1e21", "", "rounded");
    refuses(",\"exp\":null", "", "neither a string nor a number");
    refuses(",\"exp\":1,\"exponent\":2", "", "twice");
    refuses(",\"exp\":1", "--exp 2", "--exp also gives it");
    refuses(",\"exp\":1} {", "", "line 1, column 34: the line is not valid JSON");
    refuses("", "", "key \"exp\": the key is missing");
    pipe("{\n\"base\": 4\n}", "batch").refuses("one object a line");
    pipe("[{\"base\":4,\"exp\":13,\"mod\":497}]", "batch").refuses("JSON Lines");
    pipe("[\n{\"base\":4,\"exp\":13,\"mod\":497}\n]", "batch").refuses("line 1");
}

#[test]
fn files_that_are_not_text() {
    pipe(b"PK\x03\x04\x14\0\0\0", "batch").refuses("save the sheet as CSV");
    pipe(b"\x1f\x8b\x08\0", "batch").refuses("decompress");
    pipe(b"\xff\xfe\0\x004\0\0\0", "batch").refuses("UTF-32");
    pipe(b"\xff\xfe4\0 \x001\0 \x004\x009", "batch").refuses("middle of a character");
}

#[test]
fn an_endless_line_is_refused_near_the_limit() {
    for args in ["batch --keep-going", "pow 2 3 @-"] {
        let mut child = Shell::new().spawn(args);
        let (mut stdin, block) = (child.stdin.take().unwrap(), vec![b'7'; 1 << 20]);
        let accepted = (0..1024).take_while(|_| stdin.write_all(&block).is_ok()).count();
        drop(stdin);
        Outcome::of(child, args.to_owned()).refuses("limit of 64 MiB");
        assert!(accepted <= 66, "{accepted} MiB");
    }
}
