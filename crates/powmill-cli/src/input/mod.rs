//! Reading batch files, from bytes up to the text of each operand.
//!
//! Each layer calls the one before it: [`source`], [`decode`], [`lines`], [`reader`]. The reader asks
//! [`detect`] for the file's [`layout`], which finds the cells of a record.

mod cells;
mod chunk;
mod column;
mod decode;
mod detect;
mod header;
mod json;
mod layout;
mod lines;
mod reader;
mod records;
mod source;
mod table;

pub use chunk::{Chunk, Limit};
pub use column::{Column, Fault, Schema};
pub use decode::Decoder;
pub use layout::Layout;
pub use reader::Reader;
pub use source::Source;

/// The longest line, record or number file. Three decimal numbers at the limits take 39 MiB.
pub const MAX_LINE_BYTES: usize = 64 << 20;
