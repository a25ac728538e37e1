//! The cost model, and the choices made with it: method, window, table shape and lanes.

pub mod cost;
pub mod multi;
pub mod recipe;
mod report;
pub mod table;
mod table_search;

pub use report::Plan;
pub(crate) use report::Table;
