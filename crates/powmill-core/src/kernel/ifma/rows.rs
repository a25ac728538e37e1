//! Montgomery products on one, two or four lanes, with the limbs spread across the slots.
//!
//! Each row adds a limb of `a` times `b` and a quotient digit times the modulus to the sum, and moves
//! the sum down a limb. Digits wait on each other, so the lowest column is also summed apart, in every
//! slot: the next digit then does not wait for the move.

#![expect(clippy::needless_range_loop, reason = "the loops must unroll, and closures might not be inlined")]

use core::hint::black_box;

use super::Product;
use super::vectors::{Job, LIMB, SLOTS, Vectors, Words};
use crate::kernel::add_carry;

/// Vectors in a number of `words` words, as the kernel pads it.
pub const fn vectors(words: usize) -> usize {
    match words.div_ceil(SLOTS) {
        1 => 2,
        7 => 8,
        9 => 10,
        11 => 12,
        13 | 14 => 15,
        16..20 => 20,
        count => count,
    }
}

/// Words of scratch space for operands of `words` words: the quotient, the sum and four factors, aligned.
pub const fn scratch_len(words: usize) -> usize {
    SLOTS * (6 * vectors(words) + 4)
}

/// A [`Product`] of `COUNT` vectors in registers, or with 0 of any number in memory. Without `WHOLE` it has no `plus` or
/// `less`, and its quotient is not kept.
pub struct Rows<'a, const COUNT: usize, const WHOLE: bool>(pub Product<'a>);

/// The running sum, in registers or in memory.
struct Sum<'a, V: Vectors, const COUNT: usize> {
    v: V,
    registers: [V::Vector; COUNT],
    memory: &'a mut [Words],
}

impl<V: Vectors, const COUNT: usize> Sum<'_, V, COUNT> {
    #[inline(always)]
    fn get(&self, index: usize) -> V::Vector {
        if COUNT == 0 { self.v.load(&self.memory[index]) } else { self.registers[index] }
    }

    #[inline(always)]
    fn set(&mut self, index: usize, vector: V::Vector) {
        if COUNT == 0 {
            self.v.store(&mut self.memory[index], vector)
        } else {
            self.registers[index] = vector
        }
    }

    /// Carries until every slot is a limb. `carry` enters the lowest limb of each lane.
    #[inline(always)]
    fn normalise(&mut self, count: usize, lanes: usize, mut carry: V::Vector) {
        let v = self.v;
        let (up, limb) = (v.add(v.load(&PLACES), v.splat((SLOTS - lanes) as u64)), v.splat(LIMB));
        let first_lane = [u64::MAX, u64::MAX / 3, u64::MAX / 15][lanes / 2];
        let mut ripples = [0; 4];
        for start in (0..count).step_by(8) {
            // One pass leaves carries of at most 1. An addition of bit masks finds where they arrive.
            let (mut starts, mut passes, end) = (0, 0, count.min(start + 8));
            for index in start..end {
                let excess = v.excess(self.get(index));
                let sum = v.add(v.limb(self.get(index)), v.permute_two(up, carry, excess));
                starts |= u64::from(v.above(sum, limb)) << (SLOTS * (index - start));
                passes |= u64::from(v.equal(sum, limb)) << (SLOTS * (index - start));
                self.set(index, sum);
                carry = excess;
            }
            let mut arrivals = 0;
            for lane in 0..lanes.min(4) {
                // The other lanes' slots pass a carry on.
                let own = first_lane << lane;
                let (x, y) = (starts | passes | !own, starts & own);
                let sum;
                (sum, ripples[lane]) = add_carry(x, y, ripples[lane]);
                arrivals |= (sum ^ x ^ y) & own;
            }
            for index in start..end {
                let (sum, arrives) = (self.get(index), (arrivals >> (SLOTS * (index - start))) as u8);
                self.set(index, v.limb(v.select(arrives, sum, v.add(sum, v.splat(1)))));
            }
        }
    }
}

/// The factors of one row: its limb and the next of `a` and `c`, and all of `b` and `d`.
struct Row<'a, V: Vectors> {
    v: V,
    a: [V::Vector; 2],
    b: &'a [Words],
    c: [V::Vector; 2],
    d: Option<&'a [Words]>,
}

impl<V: Vectors> Row<'_, V> {
    /// This row's high halves and the next one's low halves. They start from zero, off the sum's chain.
    #[inline(always)]
    fn terms(&self, index: usize) -> V::Vector {
        let (v, b) = (self.v, self.v.load(&self.b[index]));
        let terms = v.add_low(v.add_high(v.splat(0), self.a[0], b), self.a[1], b);
        let Some(d) = self.d else { return terms };
        v.add_low(v.add_high(terms, self.c[0], v.load(&d[index])), self.c[1], v.load(&d[index]))
    }
}

const PLACES: Words = [0, 1, 2, 3, 4, 5, 6, 7];

/// For one, two and four lanes, the places of each lane's lowest limb.
const LOWEST: [Words; 3] = [[0; SLOTS], [0, 1, 0, 1, 0, 1, 0, 1], [0, 1, 2, 3, 0, 1, 2, 3]];

#[inline(always)]
fn vector_at<V: Vectors>(v: V, words: &[u64], index: usize) -> V::Vector {
    v.load_some(&words[words.len().min(SLOTS * index)..])
}

/// Copies `words` to the front of `room`, padded with zeros to `count` vectors, and cuts that off.
#[inline(always)]
fn padded<'a, V: Vectors>(v: V, room: &mut &'a mut [Words], words: &[u64], count: usize) -> &'a mut [Words] {
    let copy = room.split_off_mut(..count).expect("the scratch space is long enough");
    for index in 0..count {
        v.store(&mut copy[index], vector_at(v, words, index));
    }
    copy
}

impl<const COUNT: usize, const WHOLE: bool> Job for Rows<'_, COUNT, WHOLE> {
    #[inline(always)]
    fn run<V: Vectors>(self, v: V) {
        let Product { modulus, acc, by, plus, less, times, scratch, .. } = self.0;
        let (len, lanes, zero) = (modulus.shape().len(), modulus.lanes(), v.splat(0));
        let count = if COUNT == 0 { vectors(len * lanes) } else { COUNT };
        let (neg_inverse, modulus) = super::constants(modulus);
        let modulus = &modulus[..count];
        let (quotient, room) = scratch.split_at_mut(SLOTS * (count + 1));
        let to_line = room.as_ptr().addr().wrapping_neg() / 8 % SLOTS;
        let (memory, mut room) = room[to_line..].as_chunks_mut().0.split_at_mut(count);
        // The last row reads one limb past the end of the first factors.
        let a = padded(v, &mut room, acc, count + 1);
        let by = by.map(
            #[inline(always)]
            |by| &*padded(v, &mut room, by, count),
        );
        let plus = match plus {
            Some((c, d)) if WHOLE => {
                Some((padded(v, &mut room, c, count + 1), padded(v, &mut room, d, count)))
            }
            _ => None,
        };

        let (lowest, step) = (v.load(&LOWEST[lanes / 2]), v.splat(lanes as u64));
        let (second, down) = (v.add(lowest, step), v.add(v.load(&PLACES), step));
        let [m0, m1] = [v.permute(lowest, v.load(&modulus[0])), v.permute(second, v.load(&modulus[0]))];
        let mut sum = Sum { v, registers: [zero; COUNT], memory };
        for _ in 0..times {
            let (b, d) = (&by.unwrap_or(a)[..count], plus.as_ref().map(|plus| &plus.1[..count]));
            let (mut places, mut a_limb, mut c_limb) = (lowest, v.permute(lowest, v.load(&a[0])), zero);
            for index in 0..count {
                let mut start = v.add_low(zero, a_limb, v.load(&b[index]));
                if let Some((c, d)) = &plus {
                    c_limb = v.permute(lowest, v.load(&c[0]));
                    start = v.add_low(start, c_limb, v.load(&d[index]));
                }
                if WHOLE && let Some(less) = less {
                    start = v.sub(start, vector_at(v, less, index));
                }
                sum.set(index, start);
            }

            let (mut column, mut carry) = (v.permute(lowest, sum.get(0)), zero);
            for row in 0..len {
                let digit = v.add_low(zero, column, v.load(neg_inverse));
                // The digit's product rounds the column up, so the carry need not wait for it.
                carry = v.excess(v.add(column, v.splat(LIMB)));
                if WHOLE {
                    v.store_some(&mut quotient[row * lanes..][..SLOTS], digit);
                }
                places = v.add(places, step);
                let next = (row + 1) * lanes / SLOTS;
                let (a_next, mut c_next) = (v.permute(places, v.load(&a[next])), zero);
                if let Some((c, _)) = &plus {
                    c_next = v.permute(places, v.load(&c[next]));
                }
                // Long factors do not fit in registers. Unless hidden, they are copied to an unaligned stack.
                let hide = |words| if COUNT > 6 { &black_box::<&[Words]>(words)[..count] } else { words };
                let (b, d, modulus) = (hide(b), d.map(hide), hide(modulus));
                let row = Row { v, a: [a_limb, a_next], c: [c_limb, c_next], b, d };
                let mut fresh = row.terms(0);
                let low = v.add_low(v.permute(lowest, fresh), digit, m1);
                column = v.add(v.add(low, v.add_high(carry, digit, m0)), v.permute(second, sum.get(0)));

                let mut m = v.load(&modulus[0]);
                let mut lower = v.add_low(sum.get(0), digit, m);
                for index in 1..count {
                    let staying = v.add_high(fresh, digit, m);
                    (m, fresh) = (v.load(&modulus[index]), row.terms(index));
                    let upper = v.add_low(sum.get(index), digit, m);
                    sum.set(index - 1, v.add(v.permute_two(down, lower, upper), staying));
                    lower = upper;
                }
                sum.set(count - 1, v.add(v.permute_two(down, lower, zero), v.add_high(fresh, digit, m)));
                (a_limb, c_limb) = (a_next, c_next);
            }

            sum.normalise(count, lanes, carry);
            for index in 0..count {
                v.store(&mut a[index], sum.get(index));
            }
        }
        for index in 0..count {
            let start = acc.len().min(SLOTS * index);
            v.store_some(&mut acc[start..], v.load(&a[index]));
        }
    }
}
