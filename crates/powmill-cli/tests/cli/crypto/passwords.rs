//! Password files.

use super::with_rsa;
use crate::support::Shell;

#[test]
fn the_first_line_is_the_password_however_it_was_saved() {
    let shell = Shell::new();
    shell.write("password", "\u{feff}pä ss🔑\r\n");
    shell.run("key generate --type dh --password-file password -o key").prints("");
    assert!(shell.read("key").starts_with("-----BEGIN ENCRYPTED PRIVATE KEY-----\n"));
    let utf16 = "\u{feff}pä ss🔑\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    for file in [Vec::from("pä ss🔑"), "pä ss🔑\nsecond line\n".into(), utf16] {
        assert!(shell.pipe(file, "key info key --password-file -").ok().contains("DH private key"));
    }
    shell.pipe("pä ss🔑 \n", "key info key --password-file -").refuses("key: the password is wrong");
    shell.run("key check key").refuses("key: the key is encrypted; give --password-file");
    shell.run("key generate --type dh --params key -o second").refuses("give its public half");
}

#[test]
fn a_password_that_cannot_be_used_stops_the_command() {
    let shell = with_rsa();
    let generate = |password: &str| shell.pipe(password, "key generate --password-file - -o new");
    generate("\nsecond line").refuses("the password is empty");
    generate("a\0b").refuses("zero byte");
    generate(&"x".repeat(1024)).refuses("1023 bytes");
    shell.run("key generate --ask-password -o new").refuses("no terminal");
    shell.run("key generate --password-file message --force -o message").refuses("overwrite this input");
    shell.run("key info key --password-file absent").refuses("absent");
    shell.run("decrypt --key key --password-file -").refuses("only one input");
    assert_eq!(shell.files(), ["key", "message", "public"]);
}
