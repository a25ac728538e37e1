//! The Jacobi symbol of long numbers, by the binary method.

use powmill_core::natural::limbs;

/// The symbol `(value / odd)`: 1, -1, or 0 if they share a factor. `value` is below `odd`.
pub fn jacobi_vartime(value: &[u64], odd: &[u64]) -> i8 {
    let (mut a, mut n, mut sign) = (value.to_vec(), odd.to_vec(), 1);
    a.resize(n.len(), 0);
    loop {
        let Some(zero_words) = a.iter().position(|&limb| limb != 0) else {
            return if limbs::bit_length_vartime(&n) == 1 { sign } else { 0 };
        };
        a.rotate_left(zero_words);
        let twos = a[0].trailing_zeros();
        limbs::shift_right(&mut a, twos);
        if twos % 2 == 1 && matches!(n[0] % 8, 3 | 5) {
            sign = -sign;
        }
        if a.iter().rev().lt(n.iter().rev()) {
            std::mem::swap(&mut a, &mut n);
            if a[0] & n[0] & 2 != 0 {
                sign = -sign;
            }
        }
        limbs::sub(&mut a, &n);
        if a.len() > 1 && (a.last(), n.last()) == (Some(&0), Some(&0)) {
            a.pop();
            n.pop();
        }
    }
}
