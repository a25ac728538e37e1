use powmill_testkit::paper_examples;

use super::printed::{TABLE_1, TABLE_2, TABLE_3};

#[test]
fn the_inputs_are_the_papers() {
    let Some(paper) = paper_examples("protsko_gryshchuk_2022") else { return };
    let first = ["base", "modulus", "period"].map(|key| paper["table_1"][key].as_u64().unwrap());
    assert_eq!(first, [TABLE_1.0, TABLE_1.1, TABLE_1.2 as u64]);

    let second = paper["table_2_inputs"].as_array().unwrap();
    assert_eq!(second.len(), TABLE_2.len());
    for (case, [base, exp, modulus, _]) in second.iter().zip(TABLE_2) {
        assert_eq!((case["base"].as_u64(), case["exponent"].as_u64()), (Some(base), Some(exp)));
        assert_eq!(case["modulus"], modulus.to_string());
    }
    for (set, name) in TABLE_3.iter().zip(["set_1", "set_2"]) {
        let case = &paper["table_3_inputs"][name];
        assert_eq!(["base", "exponent", "modulus"].map(|key| case[key].as_str().unwrap()), set.operands);
    }
}
