use powmill_core::natural::{Integer, Natural};
use powmill_testkit::{BigInt, BigUint, Inputs, big};

use crate::shapes;

#[test]
fn values_and_signs_survive_both_ways() {
    let mut inputs = Inputs::new(1);
    for limbs in (0..=10).flat_map(|len| shapes(&mut inputs, len)) {
        let (ours, theirs) = (Natural::from_limbs(&limbs), big(&limbs));
        assert_eq!(Natural::from(theirs.clone()).as_limbs(), theirs.to_u64_digits());
        assert_eq!(BigUint::from(ours.clone()), theirs);
        let signed = BigInt::from(theirs);
        for (ours, theirs) in [(Integer::negative(ours.clone()), -&signed), (ours.into(), signed)] {
            assert_eq!(Integer::from(theirs.clone()), ours);
            assert_eq!(BigInt::from(ours), theirs);
        }
    }
}
