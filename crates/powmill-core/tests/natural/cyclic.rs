use powmill_core::kernel::{Backend, Scalar};
use powmill_core::natural::{cyclic, multiply};
use powmill_testkit::{Inputs, big};

#[test]
fn cyclic_products_agree_with_num_bigint() {
    let mut inputs = Inputs::new(1);
    for len in (1..=70).chain([128, 160, 168, 240]) {
        let (ones, zeros) = (vec![u64::MAX; len], vec![0; len]);
        let mut operands = vec![ones.clone(), zeros, inputs.limbs(len)];
        operands.extend((0..6).map(|_| inputs.rough_limbs(len)));
        for (a, b) in operands.iter().flat_map(|a| operands.iter().map(move |b| (a, b))) {
            for &backend in Backend::ALL {
                let (mut out, mut scratch) = (vec![7; len], vec![7; 2 * len + multiply::scratch_len(len)]);
                cyclic::mul(Scalar::new(backend), &mut out, a, b, &mut scratch);
                assert_eq!(big(&out) % big(&ones), big(a) * big(b) % big(&ones), "{a:x?} {b:x?}");
            }
        }
        assert!((len..=len + len / 16).contains(&cyclic::good_len(len)));
    }
}
