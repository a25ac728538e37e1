//! The Jacobi symbol of long numbers, by the binary method.
//!
//! As in Lehmer's gcd, a run of steps is worked out on the numbers' first and last words, and then
//! applied to them in one pass. The run ends where those words cannot tell which number is larger.

use powmill_core::natural::limbs;

/// The most halvings in a run. They leave four exact low bits, of which the sign needs three.
const RUN: u32 = 60;

/// A top word starts within 1 of its true scaled value. Subtracting adds two errors, and halving then
/// halves their sum and adds 1. So two errors never add up to this.
const DOUBT: u64 = 2 * (RUN as u64 + 1);

/// What a run knows of a number.
#[derive(Clone, Copy)]
struct Sketch {
    top: u64,
    low: u64,
    /// The number is `(row[0]·a + row[1]·n)/2^halvings`. The sizes add up to at most `2^(halvings + 1)`.
    row: [i64; 2],
}

/// The symbol `(value / odd)`: 1, -1, or 0 if they share a factor. `value` is below `odd`.
pub fn jacobi_vartime(value: &[u64], odd: &[u64]) -> i8 {
    let (mut a, mut n) = (value.to_vec(), odd.to_vec());
    a.resize(n.len(), 0);
    // Bit 1 is set if the symbol is minus (a / n).
    let mut sign = 0;
    while a.iter().any(|&limb| limb != 0) {
        while (a.last(), n.last()) == (Some(&0), Some(&0)) {
            a.pop();
            n.pop();
        }
        if let Some(rows) = run(&a, &n, &mut sign) {
            apply(rows, &mut a, &mut n);
            continue;
        }
        if a.iter().rev().lt(n.iter().rev()) {
            std::mem::swap(&mut a, &mut n);
            sign ^= a[0] & n[0];
        }
        limbs::sub(&mut a, &n);
    }
    if limbs::bit_length_vartime(&n) == 1 { 1 - (sign & 2) as i8 } else { 0 }
}

/// The rows of a run, scaled to `2^RUN`. `None` if `a` is odd and too near `n` to take a step.
fn run(a: &[u64], n: &[u64], sign: &mut u64) -> Option<[[i64; 2]; 2]> {
    let last = n.len() - 1;
    let start = (64 * n.len()).saturating_sub(64 + (a[last] | n[last]).leading_zeros() as usize);
    let sketch = |limbs: &[u64], row| Sketch { top: limbs::bits_at(limbs, start, 64), low: limbs[0], row };
    let (mut a, mut n, mut left) = (sketch(a, [1, 0]), sketch(n, [0, 1]), RUN);
    loop {
        let twos = (a.low | 1 << left).trailing_zeros();
        (a.top, a.low, n.row, left) = (a.top >> twos, a.low >> twos, n.row.map(|it| it << twos), left - twos);
        // (2 / n) is -1 if n is 3 or 5 modulo 8.
        *sign ^= u64::from(twos) << 1 & (n.low ^ n.low >> 1);
        if left == 0 || a.top.abs_diff(n.top) <= DOUBT {
            return (left < RUN).then(|| [a.row, n.row].map(|row| row.map(|it| it << left)));
        }
        // Masks, because the comparison is a coin toss. Swapping negates the symbol if both are 3 modulo 4.
        let swap = -i64::from(a.top < n.top);
        *sign ^= a.low & n.low & swap as u64;
        let step = |a: i64, n: i64| {
            let difference = a.wrapping_sub(n);
            ((difference ^ swap).wrapping_sub(swap), n.wrapping_add(difference & swap))
        };
        let (top, low) = (step(a.top as i64, n.top as i64), step(a.low as i64, n.low as i64));
        let row = [step(a.row[0], n.row[0]), step(a.row[1], n.row[1])];
        a = Sketch { top: top.0 as u64, low: low.0 as u64, row: [row[0].0, row[1].0] };
        n = Sketch { top: top.1 as u64, low: low.1 as u64, row: [row[0].1, row[1].1] };
    }
}

/// Both results are whole, not negative, and no larger than the larger input.
fn apply(rows: [[i64; 2]; 2], a: &mut [u64], n: &mut [u64]) {
    let (mut sums, mut below) = ([0i128; 2], [0u64; 2]);
    for index in 0..=a.len() {
        let [x, y] = [&*a, &*n].map(|limbs| i128::from(limbs.get(index).copied().unwrap_or(0)));
        let words = [0, 1].map(|side| {
            sums[side] += i128::from(rows[side][0]) * x + i128::from(rows[side][1]) * y;
            let word = sums[side] as u64;
            sums[side] >>= 64;
            std::mem::replace(&mut below[side], word) >> RUN | word << (64 - RUN)
        });
        if index > 0 {
            [a[index - 1], n[index - 1]] = words;
        }
    }
    debug_assert_eq!(sums, [0, 0]);
}
