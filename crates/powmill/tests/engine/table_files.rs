//! Saving and loading tables.

use std::fs;

use powmill::{ErrorKind, FixedBase, Method, Modulus, Natural, Options, TableInfo};
use powmill_testkit::{BigInt, BigUint, Inputs, big};
use sha2::{Digest, Sha256};

use crate::support::*;

/// Written by version 1 of the format, one for each of `TABLE_METHODS`. Never regenerate them.
const VERSION_1: [&[u8]; 6] = [
    include_bytes!("../fixtures/v1-radix-8.table"),
    include_bytes!("../fixtures/v1-radix-11.table"),
    include_bytes!("../fixtures/v1-comb.table"),
    include_bytes!("../fixtures/v1-bgmw.table"),
    include_bytes!("../fixtures/v1-m0m1.table"),
    include_bytes!("../fixtures/v1-periodic.table"),
];

/// What the fixtures hold: 2, of order 89·(2^89 - 1) modulo (2^89 - 1)², or of order 89 modulo the root.
fn fixture_table(options: &Options, method: Method) -> FixedBase {
    let (base, root) = (Natural::from(2), natural(&((BigUint::from(1u8) << 89) - 1u8)));
    match method {
        Method::Comb { .. } => {
            FixedBase::with_order(&base, &Modulus::new(root).unwrap(), &89.into(), options)
        }
        Method::Periodic => FixedBase::new(&base, &Modulus::new(root).unwrap(), 12, options),
        _ => FixedBase::new(&base, &Modulus::square_of(root).unwrap(), 12, options),
    }
    .unwrap()
}

fn bytes(table: &FixedBase) -> Vec<u8> {
    let mut bytes = Vec::new();
    table.write_to(&mut bytes).unwrap();
    bytes
}

fn load(bytes: &[u8]) -> Result<FixedBase, powmill::Error> {
    FixedBase::read_from(bytes, &Options::new().vartime())
}

#[test]
fn version_1_files_open_whole_and_are_what_every_back_end_writes() {
    let exps: Vec<BigInt> = (-3..5000).step_by(7).map(BigInt::from).collect();
    for (file, method) in VERSION_1.into_iter().zip(TABLE_METHODS) {
        for options in table_modes(method) {
            let loaded = FixedBase::read_from(file, &options).unwrap();
            check_table(&loaded, &2.into(), &exps);
            assert_eq!(loaded.plan().method(), method);
            assert_eq!(loaded.order().is_some(), matches!(method, Method::Comb { .. }));
            assert_eq!(
                loaded.period().map(|period| (period.offset, period.length)),
                (method == Method::Periodic).then_some((0, 11))
            );
            assert_eq!(bytes(&loaded), file, "{method}");
            assert_eq!(bytes(&fixture_table(&options, method)), file, "{method}");
        }
    }
}

#[test]
fn entries_are_plain_residues_at_the_documented_place() {
    let words = |bytes: &[u8]| big(Natural::from_le_bytes(bytes).as_limbs());
    let (value, entries) =
        (words(&VERSION_1[1][56..80]), &VERSION_1[1][56 + 24 + 24 + 16..VERSION_1[1].len() - 32]);
    let expected = (0..4).flat_map(|row| (1..11u32).map(move |digit| BigUint::from(digit * 11u32.pow(row))));
    assert_eq!(
        entries.chunks(24).map(words).collect::<Vec<_>>(),
        expected.map(|exp| BigUint::from(2u8).modpow(&exp, &value)).collect::<Vec<_>>()
    );
}

#[test]
fn the_planners_table_is_the_same_file_on_every_back_end() {
    let mut inputs = Inputs::new(70);
    for value in [inputs.odd(1024), inputs.odd(200) << 3, inputs.odd(640).pow(2)] {
        let (base, exps): (BigInt, Vec<BigInt>) =
            (inputs.bits(150).into(), (0..20).map(|_| inputs.bits(128).into()).collect());
        for modes in [secret_modes(), public_modes()] {
            let file = |options: &Options| {
                bytes(
                    &FixedBase::new(&integer(&base), &modulus(&value), 128, &options.clone().memory(200_000))
                        .unwrap(),
                )
            };
            let first = file(&modes[0]);
            for options in &modes {
                assert!(file(options) == first, "{options:?}");
                check_table(
                    &FixedBase::read_from(&first[..], &options.clone().batch_calls()).unwrap(),
                    &base,
                    &exps,
                );
            }
        }
    }
}

#[test]
fn every_truncation_and_every_changed_byte_is_refused() {
    let file = VERSION_1[2];
    assert_refused(load(&[]), ErrorKind::InvalidTable, "not a powmill table");
    (1..file.len()).for_each(|len| assert_refused(load(&file[..len]), ErrorKind::InvalidTable, "truncated"));
    for (place, bit) in (0..file.len()).flat_map(|place| [(place, 1), (place, 0x80)]) {
        let mut changed = file.to_vec();
        changed[place] ^= bit;
        let cause = match place {
            0..8 => "not a powmill table",
            8..12 => "version",
            _ => "corrupted",
        };
        assert_refused(load(&changed), ErrorKind::InvalidTable, cause);
    }
    assert_refused(load(&[file, &[0]].concat()), ErrorKind::InvalidTable, "after its end");
}

/// `file` with some 32-bit fields of its header changed, and the header's check made good.
fn with_fields(file: &[u8], fields: &[(usize, u32)]) -> Vec<u8> {
    let mut file = file.to_vec();
    fields.iter().for_each(|&(offset, value)| file[offset..offset + 4].copy_from_slice(&value.to_le_bytes()));
    let check = Sha256::digest(&file[..48]);
    file[48..56].copy_from_slice(&check[..8]);
    file
}

#[test]
fn a_root_with_a_leading_zero_word_is_refused() {
    let modulus = Modulus::square_of(Natural::from_limbs(&[u64::MAX, 5])).unwrap();
    let options = Options::new().method(Method::Periodic).vartime();
    let mut file = Vec::new();
    FixedBase::new(&Natural::from(3), &modulus, 8, &options).unwrap().write_to(&mut file).unwrap();
    let with_root_words = |words: usize| {
        let mut body = with_fields(&file[..file.len() - 32], &[(36, words as u32)]);
        // The root follows the header, and a modulus and a base of three words each.
        let root_end = 56 + 8 * (3 + 3 + 2);
        body.splice(root_end..root_end, vec![0; 8 * (words - 2)]);
        FixedBase::read_from(&[&body[..], &Sha256::digest(&body)].concat()[..], &options)
    };
    assert!(with_root_words(2).unwrap().modulus().value() == modulus.value());
    assert_refused(with_root_words(3), ErrorKind::InvalidTable, "its modulus is not valid");
}

#[test]
fn newer_mismatched_and_oversized_files_say_why_they_are_refused() {
    let file = VERSION_1[0];
    assert_refused(load(&with_fields(file, &[(8, 2)])), ErrorKind::InvalidTable, "format version 2, newer");
    for (file, offset) in
        VERSION_1.into_iter().flat_map(|file| (12..48).step_by(4).map(move |offset| (file, offset)))
    {
        for value in [0, 1, 7, 1 << 14, 1 << 26, 1 << 30, u32::MAX] {
            let changed = with_fields(file, &[(offset, value)]);
            assert!(changed == file || load(&changed).is_err());
        }
    }
    // A radix of 2^30 has one row of 2^30 - 1 entries.
    let huge = with_fields(file, &[(16, 1 << 30), (40, (1 << 30) - 1)]);
    assert_refused(load(&huge), ErrorKind::OutOfMemory, "over the memory budget");
    assert_refused(
        FixedBase::read_from(VERSION_1[3], &Options::new()),
        ErrorKind::InvalidOption,
        "would expose the exponent",
    );
    for named in [Method::Radix { radix: Some(9) }, Method::Comb { teeth: None, blocks: None }] {
        assert_refused(
            FixedBase::read_from(file, &Options::new().method(named)),
            ErrorKind::InvalidOption,
            "method is radix, radix 8",
        );
    }
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "needs a temporary folder")]
fn saving_replaces_a_file_whole_or_not_at_all() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("g.table");
    fs::write(&path, "the old file").unwrap();
    let cancelled = std::sync::Arc::new(std::sync::atomic::AtomicBool::new(false));
    let flag = cancelled.clone();
    let options = Options::new()
        .method(TABLE_METHODS[0])
        .cancel_when(move || flag.load(std::sync::atomic::Ordering::Relaxed));
    let table = fixture_table(&options, TABLE_METHODS[0]);

    cancelled.store(true, std::sync::atomic::Ordering::Relaxed);
    assert_refused(table.save(&path), ErrorKind::Cancelled, "cancelled");
    assert_eq!(
        (fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()),
        (b"the old file".to_vec(), 1)
    );
    assert_refused(TableInfo::read(&path), ErrorKind::InvalidTable, "not a powmill table");

    cancelled.store(false, std::sync::atomic::Ordering::Relaxed);
    table.save(&path).unwrap();
    assert_eq!(fs::read(&path).unwrap(), VERSION_1[0]);
    assert_eq!(
        FixedBase::load(&path, &Options::new()).unwrap().pow(&Natural::from(10)).unwrap(),
        1024.into()
    );
    let info = TableInfo::read(&path).unwrap();
    assert_eq!((info.method(), info.exp_bits()), (TABLE_METHODS[0], 12));
    #[cfg(unix)]
    assert_eq!(
        std::os::unix::fs::PermissionsExt::mode(&fs::metadata(&path).unwrap().permissions()) & 0o777,
        0o600
    );

    assert_refused(table.save(folder.path().join("missing/g.table")), ErrorKind::Io, "No such file");
    assert_refused(
        FixedBase::load(folder.path().join("missing"), &Options::new()),
        ErrorKind::Io,
        "cannot open",
    );
}
