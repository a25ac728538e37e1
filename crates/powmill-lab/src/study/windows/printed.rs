//! The figures printed by Joseph (2005) in chapters 5 and 7.

use powmill::Windowing::{self, Clnw, Fixed, Vlnw};

/// The exponent lengths of every table's rows.
pub const SIZES: [usize; 5] = [128, 256, 512, 1024, 2048];

/// A table of mean operation counts.
pub struct Counts {
    pub number: &'static str,
    pub method: &'static str,
    pub windowing: Windowing,
    /// Whether an addition sequence reaches the windows' values.
    pub chain: bool,
    /// The best window `k`, then precomputations, squarings, multiplications and their total. Where
    /// there is a `q`, it is `k - 1`.
    pub rows: [(u32, [u32; 4]); 5],
}

pub const K_ARY: usize = 0;
pub const CLNW: usize = 1;
pub const VLNW: usize = 2;
pub const CHAIN_CLNW: usize = 4;

pub const TABLES: [Counts; 6] = [
    Counts {
        number: "5.2",
        method: "k-ary",
        windowing: Fixed,
        chain: false,
        rows: [
            (4, [14, 124, 29, 167]),
            (4, [14, 252, 59, 325]),
            (5, [30, 507, 98, 635]),
            (5, [30, 1019, 197, 1246]),
            (6, [62, 2042, 335, 2439]),
        ],
    },
    Counts {
        number: "5.3",
        method: "CLNW",
        windowing: Clnw,
        chain: false,
        rows: [
            (4, [8, 125, 25, 157]),
            (4, [8, 253, 50, 311]),
            (5, [16, 509, 84, 609]),
            (6, [32, 1020, 145, 1197]),
            (7, [64, 2044, 255, 2363]),
        ],
    },
    Counts {
        number: "5.4",
        method: "VLNW",
        windowing: Vlnw,
        chain: false,
        rows: [
            (4, [8, 125, 25, 157]),
            (4, [8, 253, 50, 311]),
            (5, [16, 509, 84, 609]),
            (6, [32, 1020, 145, 1197]),
            (7, [64, 2041, 258, 2363]),
        ],
    },
    Counts {
        number: "5.6",
        method: "chain, fixed",
        windowing: Fixed,
        chain: true,
        rows: [
            (16, [41, 112, 7, 160]),
            (16, [59, 240, 15, 314]),
            (16, [92, 496, 31, 619]),
            (16, [147, 1008, 62, 1217]),
            (16, [230, 2032, 127, 2389]),
        ],
    },
    Counts {
        number: "5.7",
        method: "chain, CLNW",
        windowing: Clnw,
        chain: true,
        rows: [
            (4, [8, 125, 25, 157]),
            (5, [15, 253, 42, 310]),
            (5, [16, 509, 84, 609]),
            (6, [31, 1020, 145, 1196]),
            (7, [63, 2044, 255, 2362]),
        ],
    },
    Counts {
        number: "5.8",
        method: "chain, VLNW",
        windowing: Vlnw,
        chain: true,
        rows: [
            (4, [8, 124, 24, 156]),
            (5, [15, 253, 41, 309]),
            (5, [16, 509, 84, 609]),
            (6, [31, 1020, 146, 1197]),
            (7, [61, 2044, 256, 2361]),
        ],
    },
];

/// A row of Table 7.2. Each pair is MIRACL's, then the proposed configuration's.
pub struct Headline {
    pub exp_bits: usize,
    /// The proposed configuration's window.
    pub window: u32,
    /// On a Pentium III.
    pub milliseconds: [f64; 2],
    pub products: [u32; 2],
}

pub const TABLE_7_2: [Headline; 3] = [
    Headline { exp_bits: 512, window: 5, milliseconds: [444.13, 387.58], products: [622, 609] },
    Headline { exp_bits: 1024, window: 6, milliseconds: [827.20, 759.10], products: [1229, 1200] },
    Headline { exp_bits: 2048, window: 7, milliseconds: [1729.00, 1496.85], products: [2444, 2365] },
];

/// The last row of Table 7.2: one modular multiplication, in microseconds.
pub const PRODUCT_MICROSECONDS: [f64; 2] = [941.36, 758.93];

/// Table 5.5: each method's windows for the exponent 55, and the steps in its chain. Windows of one bit
/// are the binary method.
pub const TABLE_5_5: [(&str, Windowing, u32, u32); 4] =
    [("binary", Fixed, 1, 9), ("k-ary", Fixed, 2, 8), ("CLNW", Clnw, 2, 8), ("VLNW", Vlnw, 3, 9)];
