//! What the heap is left holding, and how much of it a call takes. One test, as it watches the whole process.

#![allow(unsafe_code, reason = "only an allocator can see a block as it is freed")]

use std::alloc::{GlobalAlloc, Layout, System};
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use powmill::{Batch, Crt, Factor, FixedBase, Method, Modulus, Natural, Options, Row, multi_pow};

/// Every limb of every secret is this.
const MARK: u64 = 0x9e37_79b9_7f4a_7c15;
/// `-1/MARK` modulo `2^64`, which gives away a modulus's lowest limb.
const NEG_INVERSE: u64 = 0x0e21_7c1e_66c8_8cc3;

static MARKED_BLOCKS: AtomicUsize = AtomicUsize::new(0);
static LARGEST_BLOCK: AtomicUsize = AtomicUsize::new(0);

struct Watching;

// SAFETY: every request goes to the system's allocator unchanged, but that blocks start as zeros.
unsafe impl GlobalAlloc for Watching {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        LARGEST_BLOCK.fetch_max(layout.size(), Relaxed);
        // SAFETY: the caller's contract is the same.
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        // SAFETY: the block is still allocated, and all of it has been written at least once.
        let word = |index: usize| unsafe { block.add(8 * index).cast::<[u8; 8]>().read_volatile() };
        if (0..layout.size() / 8).any(|index| [MARK, NEG_INVERSE].contains(&u64::from_le_bytes(word(index))))
        {
            MARKED_BLOCKS.fetch_add(1, Relaxed);
        }
        // SAFETY: the caller's contract is the same.
        unsafe { System.dealloc(block, layout) }
    }
}

#[global_allocator]
static ALLOCATOR: Watching = Watching;

fn secret(words: usize) -> Natural {
    Natural::from_limbs(&[MARK; 32][..words])
}

/// Every kind of call, on a base, exponent and modulus that are all marked.
fn every_call(words: usize) {
    let (options, number) = (Options::new().threads(2).uses(50), secret(words));
    let (numbers, one) = (vec![number.clone(); 20], Natural::from(1));
    let factors = [Factor::coprime(secret(words)), Factor::coprime(2.into())];
    let moduli = [
        Modulus::new(secret(words)),
        Modulus::square_of(secret(words)),
        Modulus::from_factors(&factors, Crt::Garner, &options),
    ];
    for modulus in moduli.map(Result::unwrap) {
        modulus.pow(&number, &number).unwrap();
        multi_pow(&numbers, &numbers, &modulus, &options).unwrap();
        // With the exponent 1, results are marked too.
        let rows: Vec<_> = numbers
            .iter()
            .flat_map(|own| [Row::new(&number, own, &modulus), Row::new(own, &one, &modulus)])
            .collect();
        assert!(Batch::new(&options).unwrap().run(&rows).unwrap().into_iter().all(|result| result.is_ok()));

        let table = FixedBase::new(&number, &modulus, 64 * words, &options).unwrap();
        table.pow_batch(&numbers).unwrap();
        let file = tempfile::NamedTempFile::new().unwrap();
        table.save(&file).unwrap();
        FixedBase::load(&file, &options).unwrap();
    }
}

#[test]
#[cfg_attr(target_family = "wasm", ignore = "needs a temporary folder")]
fn freed_memory_holds_no_secret_and_buckets_keep_to_the_budget() {
    assert_eq!(MARK.wrapping_mul(NEG_INVERSE), u64::MAX);
    for words in [1, 4, 12] {
        every_call(words);
        assert_eq!(MARKED_BLOCKS.load(Relaxed), 0, "{words} words");
    }
    drop(std::hint::black_box(secret(2).to_le_bytes()));
    assert_eq!(MARKED_BLOCKS.load(Relaxed), 1, "the watch must see a block that is not wiped");

    let options = Options::new()
        .vartime()
        .memory(1_500_000)
        .uses(8)
        .batch_calls()
        .threads(1)
        .method(Method::Bgmw { radix: Some(512) });
    let table =
        FixedBase::new(&Natural::from(3), &Modulus::new(secret(32)).unwrap(), 2048, &options).unwrap();
    LARGEST_BLOCK.store(0, Relaxed);
    table.pow_batch(&vec![secret(32); 16]).unwrap();
    assert!((100_000..=1_500_000).contains(&LARGEST_BLOCK.load(Relaxed)));
}
