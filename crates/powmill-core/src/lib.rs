//! The engine behind powmill.
//!
//! **This crate is internal.** Any of it may change in any release; depend on `powmill` instead.
//! The types that `powmill` re-exports keep their public methods to the stable interface, and the
//! rest of the project reaches their insides through free functions here.
//!
//! Layers call downwards only: [`batch`], [`plan`], [`pow`], [`ring`], [`natural`], [`kernel`].
//!
//! Unless a name ends in `_vartime` or its documentation says otherwise, branches and addresses
//! depend on lengths alone, never on the values of limbs.

#![no_std]

extern crate alloc;
#[cfg(any(feature = "std", test))]
extern crate std;

pub mod buffer;
pub mod error;
pub mod kernel;
pub mod limits;
pub mod natural;
pub mod pow;
pub mod ring;
pub mod secret;
pub mod stop;
