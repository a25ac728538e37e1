//! Where a file keeps its operands.

use std::borrow::Cow;
use std::fmt::Display;

use super::cells::trim;
use super::header::Header;
use super::table::Table;
use super::{Column, Fault, Schema, json};

/// The text of base, exponent and modulus. One that a flag gives is empty.
pub type Operands<'a> = [Cow<'a, [u8]>; 3];

#[derive(Clone, Copy)]
pub struct Layout {
    pub schema: Schema,
    /// `None` for JSON Lines.
    pub(super) table: Option<Table>,
}

impl Layout {
    /// The operands of `record`, or `None` if it is not a row.
    pub fn operands<'a>(&self, record: &'a [u8]) -> Result<Option<Operands<'a>>, Box<Fault>> {
        match &self.table {
            Some(table) => table.operands(record, &self.schema),
            None => json::operands(record, &self.schema),
        }
    }

    /// A fault in one operand of a row.
    #[cold]
    pub fn fault(&self, column: Column, cause: impl Display) -> Box<Fault> {
        let place = match (self.schema.flags[column as usize], &self.table) {
            (Some(flag), _) => Some(flag.to_owned()),
            (None, Some(table)) => table.places[column as usize].map(|index| table.place(index)),
            (None, None) => Some(json::place(column)),
        };
        Fault::at(place, cause)
    }

    /// A second look at a record that failed as a row. `None` if it only repeats the header.
    #[cold]
    pub fn reconsider(&self, record: &[u8], mut fault: Box<Fault>) -> Option<Box<Fault>> {
        let Some(table) = &self.table else { return Some(fault) };
        if let Some(header) = Header::read(record, None, &self.schema) {
            if header.table == *table && header.defect(&self.schema).is_none() {
                return None;
            }
            if header.complete && (header.names_only || header.table.separator == table.separator) {
                let cause = "this header comes after the first row, or differs from the one above it";
                return Some(Box::new(Fault { place: None, cause: cause.to_owned(), fatal: true }));
            }
        }
        if matches!(trim(record), [b'[' | b'{', ..]) {
            fault.cause =
                "JSON input must be JSON Lines: one object a line, and nothing around them".to_owned();
        } else if !table.has_header && !record.iter().any(u8::is_ascii_digit) {
            fault.cause += &format!(" (a header must name the columns {})", self.schema.wanted_names());
        }
        Some(fault)
    }
}
