//! `encrypt`, `decrypt` and `derive`.

use powmill_crypto::keys::Key;
use powmill_crypto::{Group, dh};

use super::{assert_private, with_rsa};
use crate::support::Shell;

#[test]
fn messages_of_every_allowed_length_come_back() {
    let shell = with_rsa();
    for (flags, longest) in [("", 190), ("--hash sha1 --label x", 214), ("--scheme pkcs1v15", 245)] {
        for message in [vec![], vec![0, 0, b'\n'], vec![0xff; longest]] {
            shell.pipe(&message, &format!("encrypt --key public {flags} -o sealed")).prints("");
            shell.run(&format!("decrypt --key key {flags} sealed -o opened")).prints("");
            assert_eq!(shell.bytes("opened"), message);
        }
        for len in [longest + 1, 100_000] {
            shell
                .pipe(vec![1; len], &format!("encrypt --key public {flags}"))
                .refuses(&format!("{longest} bytes"));
        }
    }
    assert_private(&shell, "opened");
}

#[test]
fn oaep_failures_look_alike_and_spare_the_output() {
    let shell = with_rsa();
    shell.run("encrypt --key key message -o sealed").prints("");
    let (sealed, mut changed) = (shell.bytes("sealed"), shell.bytes("sealed"));
    changed[200] ^= 1;
    shell.write("opened", "old");
    let messages =
        [(&changed, ""), (&sealed, "--label x"), (&sealed, "--mgf-hash sha512")].map(|(input, flags)| {
            let outcome = shell.pipe(input, &format!("decrypt --key key {flags} -o opened"));
            let message = outcome.stderr.clone();
            outcome.refuses("SHA-1");
            message
        });
    assert!(messages.iter().all(|message| *message == messages[0]), "{messages:?}");
    shell.pipe(&sealed[1..], "decrypt --key key").refuses("256");
    assert_eq!(shell.read("opened"), "old");
    shell.pipe(&sealed, "decrypt --key key").prints("attack at dawn\n");
}

#[test]
fn pkcs1v15_hides_bad_padding_and_takes_no_hash() {
    let shell = with_rsa();
    shell.write("sealed", [1; 256]);
    for name in ["first", "second"] {
        shell.run(&format!("decrypt --key key --scheme pkcs1v15 sealed -o {name}")).prints("");
    }
    assert_eq!(shell.bytes("first"), shell.bytes("second"));
    shell.run("encrypt --key key --scheme pkcs1v15 --hash sha1 message").refuses("only for --scheme oaep");
}

#[test]
fn two_parties_derive_one_secret_if_they_share_a_group() {
    let shell = Shell::new();
    shell.run("key generate --type dh --group modp2048 -o a").prints("");
    shell.run("key public a -o a.pub").prints("");
    shell.run("key generate --type dh --params a.pub -o b").prints("");
    shell.run("derive --key a --peer b -o ab").prints("");
    shell.run("derive --key b --peer a.pub -o ba").prints("");
    assert_eq!((shell.bytes("ab").len(), shell.bytes("ab")), (256, shell.bytes("ba")));
    assert_private(&shell, "ab");
    shell.run("key generate --type dh --group ffdhe2048 -o c").prints("");
    shell.run("derive --key a --peer c").refuses("group");

    // The same file with the public value 1.
    let group = Group::named("modp2048").unwrap();
    let peer = Key::DhPublic(dh::PublicKey::new(&group, &4.into()).unwrap());
    let mut der = peer.to_der(None).unwrap();
    *der.last_mut().unwrap() = 1;
    shell.write("one", &*der);
    shell.run("derive --key a --peer one").refuses("one: ");
}
