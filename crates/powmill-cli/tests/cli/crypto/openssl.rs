//! Both directions against the `openssl` command.

use powmill_crypto::keys::Key;
use powmill_crypto::{Group, dh};
use powmill_testkit::Openssl;

use super::fact;
use crate::support::Shell;

/// Both commands in one folder, with a `message`.
fn pair() -> Option<(Shell, Openssl)> {
    let shell = Shell::new();
    shell.write("message", b"\0\0leading zeros\r\n\xff");
    let openssl = Openssl::find()?.in_folder(&shell.path(""));
    Some((shell, openssl))
}

/// Makes `key` and `public`. `how` is either's command line, and the other must accept the result.
fn make_key(shell: &Shell, openssl: &Openssl, how: &str) {
    if how.starts_with("genpkey") {
        openssl.run(&format!("{how} -out key"));
    } else {
        shell.run(&format!("key generate {how} --force -o key")).prints("");
    }
    assert_eq!(openssl.run("pkey -in key -check -noout"), b"Key is valid\n", "{how}");
    assert!(shell.run("key check key").ok().starts_with("ok"), "{how}");
    shell.run("key public key -o public").prints("");
    assert_eq!(shell.bytes("public"), openssl.run("pkey -in key -pubout"), "{how}");
    openssl.run("pkey -in key -pubout -outform DER -out spki");
    let digest = openssl.run("dgst -sha256 -r spki");
    assert_eq!(fact(shell, "key", "fingerprint").as_bytes()[7..], digest[..64]);
}

const RSA_KEYS: [&str; 4] = [
    "--bits 2048",
    "--bits 3072 --primes 3",
    "genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:2048",
    "genpkey -algorithm RSA -pkeyopt rsa_keygen_bits:2049 -pkeyopt rsa_keygen_primes:3 -pkeyopt rsa_keygen_pubexp:3",
];

#[test]
fn rsa_signatures() {
    let Some((shell, openssl)) = pair() else { return };
    for (how, hash) in RSA_KEYS.into_iter().zip(["sha256", "sha512", "sha1", "sha384"]) {
        make_key(&shell, &openssl, how);
        let sign = format!("sign --key key --hash {hash} --insecure message -o ours");
        let pss = format!("dgst -{hash} -sigopt rsa_padding_mode:pss -sigopt rsa_pss_saltlen");
        shell.run(&sign).prints("");
        openssl.run(&format!("{pss}:digest -verify public -signature ours message"));
        let verify = format!("verify --key public --hash {hash} --signature theirs message");
        for salt in ["0", "digest", "max"] {
            openssl.run(&format!("{pss}:{salt} -sign key -out theirs message"));
            shell.run(&verify).prints("valid\n");
            shell.run(&format!("{verify} --scheme pss")).prints("valid\n");
        }
        shell.run(&format!("{sign} --scheme pkcs1v15")).prints("");
        openssl.run(&format!("dgst -{hash} -sign key -out theirs message"));
        assert_eq!(shell.bytes("ours"), shell.bytes("theirs"), "{how}");
        shell.run(&verify).prints("valid\n");
    }
}

#[test]
fn rsa_ciphertexts() {
    let Some((shell, openssl)) = pair() else { return };
    let oaep = "-pkeyopt rsa_padding_mode:oaep";
    let sha256 = format!("{oaep} -pkeyopt rsa_oaep_md:sha256");
    let mixed = format!("{sha256} -pkeyopt rsa_mgf1_md:sha1 -pkeyopt rsa_oaep_label:6869");
    for how in [RSA_KEYS[0], RSA_KEYS[3]] {
        make_key(&shell, &openssl, how);
        for (ours, theirs) in [
            ("", &*sha256),
            ("--hash sha1", oaep),
            ("--mgf-hash sha1 --label hi", &mixed),
            ("--scheme pkcs1v15", ""),
        ] {
            shell.run(&format!("encrypt --key public {ours} message -o ours")).prints("");
            assert_eq!(
                openssl.run(&format!("pkeyutl -decrypt -inkey key {theirs} -in ours")),
                shell.bytes("message")
            );
            openssl.run(&format!("pkeyutl -encrypt -pubin -inkey public {theirs} -in message -out theirs"));
            shell.run(&format!("decrypt --key key {ours} theirs -o opened")).prints("");
            assert_eq!(shell.bytes("opened"), shell.bytes("message"), "{how} {ours}");
        }
    }
}

#[test]
fn dsa_signatures() {
    let Some((shell, openssl)) = pair() else { return };
    openssl.run("genpkey -genparam -algorithm DSA -pkeyopt pbits:2048 -pkeyopt qbits:224 -out params");
    for how in ["--type dsa --bits 2048", "--type dsa --params params", "genpkey -paramfile params"] {
        make_key(&shell, &openssl, how);
        for hash in ["sha224", "sha256", "sha512"] {
            shell.run(&format!("sign --key key --hash {hash} message -o ours")).prints("");
            openssl.run(&format!("dgst -{hash} -verify public -signature ours message"));
            openssl.run(&format!("dgst -{hash} -sign key -out theirs message"));
            let verify = format!("verify --key public --hash {hash} --signature theirs");
            shell.run(&format!("{verify} message")).prints("valid\n");
            shell.run(&format!("{verify} public")).answers_no("invalid");
        }
    }
}

#[test]
fn dh_secrets() {
    let Some((shell, openssl)) = pair() else { return };
    for (ours, theirs) in [
        ("--group ffdhe2048", "DH -pkeyopt group:ffdhe2048"),
        ("--group modp3072", "DH -pkeyopt group:modp_3072"),
        ("--group rfc5114_2048_256", "DHX -pkeyopt group:dh_2048_256"),
        ("--params peer", "DH -pkeyopt group:dh_2048_224"),
        ("--params peer", "DHX -pkeyopt group:ffdhe2048"),
    ] {
        openssl.run(&format!("genpkey -algorithm {theirs} -out other"));
        openssl.run("pkey -in other -pubout -out peer");
        make_key(&shell, &openssl, &format!("--type dh {ours}"));
        let secret = openssl.run("pkeyutl -derive -inkey other -peerkey public -pkeyopt pad:1");
        assert_eq!(openssl.run("pkeyutl -derive -inkey key -peerkey peer -pkeyopt pad:1"), secret);
        for sides in ["--key key --peer peer", "--key other --peer public"] {
            shell.run(&format!("derive {sides} -o secret")).prints("");
            assert_eq!(shell.bytes("secret"), secret, "{theirs}");
        }
    }
}

#[test]
fn a_dh_secret_with_leading_zeros() {
    let Some((shell, openssl)) = pair() else { return };
    // The secret is (2^40)^50, which has 251 bytes.
    let group = Group::named("ffdhe2048").unwrap();
    let key = |x: u64| Key::DhPrivate(dh::PrivateKey::new(&group, &x.into()).unwrap());
    key(50).save(shell.path("key"), None).unwrap();
    key(40).public_key().unwrap().save(shell.path("peer"), None).unwrap();
    for (ours, theirs, len) in [("", "-pkeyopt pad:1", 256), ("--strip-zeros", "", 251)] {
        shell.run(&format!("derive --key key --peer peer {ours} -o secret")).prints("");
        let secret = openssl.run(&format!("pkeyutl -derive -inkey key -peerkey peer {theirs}"));
        assert_eq!((shell.bytes("secret"), secret.len()), (secret, len));
    }
}

#[test]
fn password_files() {
    let Some((shell, openssl)) = pair() else { return };
    shell.write("password", "pä ss\n");
    shell.run("key generate --type dh --password-file password -o key").prints("");
    let public = shell.run("key public key --password-file password").ok();
    assert_eq!(openssl.run("pkey -in key -passin file:password -pubout"), public.as_bytes());
    // OpenSSL takes the mark and the carriage return for part of the password.
    shell.write("windows", "\u{feff}secret\r\n");
    openssl.run("pkey -in key -passin file:password -aes128 -passout file:windows -out again");
    shell.run("key public again --password-file windows").prints(public);
}
