//! Regular exponentiation, after Negre and Plantard (2017).
