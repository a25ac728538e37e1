//! Files as people, Windows and spreadsheets save them give the clean file's results.

use crate::support::{Shell, pipe};

const RESULTS: &str = "445\n24\n";

#[track_caller]
fn all_read(files: &[&str]) {
    for file in files {
        pipe(file, "batch").prints(RESULTS);
    }
}

#[test]
fn separators_and_line_ends() {
    all_read(&[
        "4,13,497\n2,10,1000\n",
        "4;13;497\r\n2;10;1000\r\n",
        "4\t13\t497\r2\t10\t1000\r",
        "  4   13 497 \n2\t10  1000",
        "4, 13,\t497\r\r\n2 ,10 , 1_000\n\x1a",
        "4,13,497,,\n2,10,1000,\n",
        "sep=;\n4;13;497\n2;10;1000\n",
        "\"sep=,\"\r\nbase,exp,mod\r\n4,13,497\r\n2,10,1000\r\n",
        "4\u{a0},13,497\u{200b}\n2,10,1000\n",
    ]);
}

#[test]
fn quotes_and_text_guards() {
    all_read(&[
        "\"4\",\"13\",\"497\"\n\"2\", \" 10\" ,1000\n",
        "\"4\" \"13\" \"497\"\n2 10 1000\n",
        "=\"4\",\"=\"\"13\"\"\",'497\n'2',10,1000\n",
        "note,base,exp,mod\n\"a, \"\"b\"\"\n9,9,9,9\n\nc\",4,13,497\n5\" disk,2,10,1000\n",
        "base;exp;mod;\"two\nlines\"\n4;13;497;x\n2;10;1000;\"y\r\n# z\"\n",
    ]);
}

#[test]
fn comments_and_empty_rows() {
    all_read(&[
        "# a \"comment, with; all\tsorts\n\n4 13 497 # one, two\n   \n  # 9 9 9\n2 10 1000\n\n",
        ",,\n4,13,497 # one\n\"\",\"\",\"\"\n#9,9,9\n2,10,\"1000\" # two\n,,\n",
        "# base exp mod\n4,13,497\n\"# saved, by a spreadsheet\",,\n2,10,1000\n",
        "# mod exp base\nbase exp mod # names\n4 13 497\n2 10 1000\n",
        "id,base,exp,mod\nOrder #1,4,13,497\n# 9,9,9,9\n\"#2\",2,10,1000\n",
    ]);
}

#[test]
fn headers_and_titles() {
    all_read(&[
        "Modulus,EXPONENT, Base \n497,13,4\n1000,10,2\n",
        "\"id\";\"exp\";\"a, b\";\"mod\";\"base\"\n1;13;1,5;497;4\n2;10;;1000;2\n",
        "my id\tbase\texp\tmod\n\t4\t13\t497\nb c\t2\t10\t1000\n",
        ",base,exp,mod,,\n,4,13,497,,\n,2,10,1000\n",
        "#,mod,exp,base\n1,497,13,4\n2,1000,10,2\n",
        "Report 7,,\nTable of base exp mod values\nModulus,2048\n,,\nmod,exp,base\n497,13,4\n1000,10,2\n",
        "\u{feff}base,exp,mod\n4,13,497\n\u{feff}base,exp,mod\n2,10,1000\n",
    ]);
    pipe("Powers\nexp\n13\n\"\"\n2,\n", "batch --base 4 --mod 497").prints("445\n16\n");
    pipe("Feb\nmod,exp,base\n1f1,d,4\n", "batch --hex").prints("1bd\n");
    pipe("a,b,d\n", "batch --hex").prints("4\n");
    pipe("2,1e1,fffffffb\n", "batch --hex").prints("35fa9360\n");
}

#[test]
fn json_lines() {
    all_read(&[
        "{\"base\":4,\"exp\":13,\"mod\":497}\n{\"Modulus\": \"1000\", \"EXP\": \"0xa\", \"base\": \"\\u002b2\"}",
        "\u{feff}# c\r\n {\"x\":{\"base\":9,\"y\":[\",\"]},\"base\":4,\"exp\":13,\"mod\":497}\r\n\r\n# d\n{\"base\":2,\"exponent\":10,\"mod\":1000}\n",
    ]);
    let huge = format!("1{}", "0".repeat(400));
    pipe(format!("{{\"base\":-18446744073709551617,\"exp\":1,\"mod\":{huge}}}"), "batch")
        .prints(format!("{}81553255926290448383\n", "9".repeat(380)));
}

#[test]
fn encodings() {
    let shell = Shell::new();
    for text in [
        "base\texp\tmod\tnote\r\n4\t13\t497\tż😀\u{a0d}\r\n2\t10\t1000\t\r\n",
        "表\nbase exp mod\n4 13 497\n2 10 1000",
    ] {
        for mark in ["", "\u{feff}"] {
            for unit in [u16::to_le_bytes, u16::to_be_bytes] {
                shell
                    .write("rows", format!("{mark}{text}").encode_utf16().flat_map(unit).collect::<Vec<_>>());
                shell.run("batch rows").prints(RESULTS);
            }
        }
    }
    pipe(b"R\xe9sum\xe9\nbase,exp,mod,caf\xe9\n4,13,497\xa0,\x93a\x94\n2,10,1000,\xff\n", "batch")
        .prints(RESULTS);
    pipe(b"{\"caf\xe9\":\"\xe9\",\"base\":4,\"exp\":13,\"mod\":497}", "batch").prints("445\n");
}

#[test]
fn line_ends_that_straddle_reads_count_once() {
    // Eleven bytes a row, so that some read ends at each place in a row.
    let shell = Shell::new();
    shell.write("rows", format!("{}x\r\n", "# comment\r\n".repeat(150_000)));
    shell.run("batch rows").refuses("line 150001,");
}
