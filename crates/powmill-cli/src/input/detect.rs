//! Works out a file's layout from its first lines.
//!
//! It reads up to the first good row and no further, so a caller that writes one row gets its answer.
//! The header is the last line before that row to name every wanted column; lines above it are titles.
//! With no header nothing is a title, and each line that is not a row is an error.

use std::time::Duration;

use super::cells::{Separator, trim};
use super::header::Header;
use super::lines::Next;
use super::records::Records;
use super::table::{Table, is_comment};
use super::{Chunk, Layout, Limit, Schema};
use crate::failure::{Result, fail};

/// How far to look for a header.
const TITLES: Limit = Limit { rows: 1000, bytes: 1 << 20 };

/// After this long a line that is no row counts as a bad one: its writer may be waiting for the answer.
const TITLE_PATIENCE: Duration = Duration::from_secs(1);

/// Returns the layout, and the records after the header that were read to find it.
pub fn detect(records: &mut Records, schema: Schema) -> Result<(Layout, Chunk)> {
    let mut search =
        Search { schema, separator: None, header: None, commented: None, held: Chunk::default() };
    let mut next = Chunk::default();
    let mut is_json = false;
    while !search.held.is_full(TITLES) {
        next.clear();
        let patience = (!search.held.is_empty()).then_some(TITLE_PATIENCE);
        let Next::Ready(()) = records.read(&mut next, || patience)? else { break };
        let (line, record) = next.record(0);
        is_json = search.header.is_none() && matches!(trim(record), [b'{', ..]);
        if is_json {
            search.held.push(line, record);
        }
        if is_json || search.consider(line, record) {
            break;
        }
    }
    let table = match search.conclude() {
        _ if is_json => None,
        Ok(table) => Some(table),
        Err((line, cause)) => return fail(format!("{}: line {line}: {cause}", records.lines.source().name)),
    };
    // Only a cell that is ignored can hold a line break, so elsewhere a stray quote spoils one row alone.
    records.separators = table
        .filter(Table::has_other_columns)
        .and_then(|table| table.separator)
        .map_or(b"", Separator::bytes);
    Ok((Layout { schema, table }, search.held))
}

struct Search {
    schema: Schema,
    /// From a `sep=` line, or from the first row of a file with no header.
    separator: Option<Separator>,
    /// The best header so far, and its line.
    header: Option<(u64, Header)>,
    /// The last comment that would be a header without its `#`.
    commented: Option<(u64, Header)>,
    /// The records after the header.
    held: Chunk,
}

impl Search {
    /// Takes in one record. True if it is a good row.
    fn consider(&mut self, line: u64, record: &[u8]) -> bool {
        let separator = self.separator.unwrap_or_else(|| Separator::of(record));
        if let Some(declared) = declared_separator(record) {
            self.separator = Some(declared);
            return false;
        }
        if is_comment(record, separator) && !self.has_complete_header() {
            let text = trim(record).strip_prefix(b"#").unwrap_or_default();
            if let Some(header) = Header::read(text, self.separator, &self.schema)
                && header.complete
                && header.names_only
            {
                self.commented = Some((line, header));
            }
            return false;
        }
        if self.is_row(&self.table(), record) {
            self.held.push(line, record);
            if self.table().width > 1 {
                self.separator = Some(separator);
            }
            return true;
        }
        // In `#,base,exp,mod` the `#` heads a column of row numbers, if the rows have one.
        if let Some((_, header)) = &self.commented
            && self.header.is_none()
            && !header.table.places.contains(&Some(0))
            && self.is_row(&header.table, record)
        {
            self.header = self.commented.take();
            self.held.clear();
            self.held.push(line, record);
            return true;
        }
        if matches!(self.table().operands(record, &self.schema), Ok(None)) {
            return false;
        }
        match Header::read(record, self.separator, &self.schema) {
            Some(header) if self.is_replaced_by(&header) => {
                self.header = Some((line, header));
                self.held.clear();
            }
            _ => self.held.push(line, record),
        }
        false
    }

    fn has_complete_header(&self) -> bool {
        self.header.as_ref().is_some_and(|(_, header)| header.complete)
    }

    /// A sentence that mentions the columns does not displace a header, or a bad first row could vanish.
    fn is_replaced_by(&self, later: &Header) -> bool {
        let is_sentence = later.table.separator == Some(Separator::Spaces) && !later.names_only;
        match &self.header {
            Some((_, header)) if header.complete => later.complete && !(is_sentence && header.names_only),
            _ => true,
        }
    }

    fn table(&self) -> Table {
        match &self.header {
            Some((_, header)) if header.complete => header.table,
            _ => Table::without_header(self.separator, &self.schema),
        }
    }

    fn is_row(&self, table: &Table, record: &[u8]) -> bool {
        let Ok(Some(cells)) = table.operands(record, &self.schema) else { return false };
        self.schema.wanted().all(|column| column.parse()(&cells[column as usize], self.schema.hex).is_ok())
    }

    fn conclude(&self) -> Result<Table, (u64, String)> {
        let order =
            |table: &Table| self.schema.wanted().map(|column| table.places[column as usize]).is_sorted();
        match (&self.header, &self.commented) {
            (Some((line, header)), _) => {
                header.defect(&self.schema).map_or(Ok(header.table), |cause| Err((*line, cause)))
            }
            (None, Some((line, comment))) if !order(&comment.table) => {
                let usual = self.schema.wanted_names();
                Err((
                    *line,
                    format!(
                        "this comment names the columns in another order than {usual}; remove the # to make it the header"
                    ),
                ))
            }
            (None, _) => Ok(self.table()),
        }
    }
}

/// Reads Excel's `sep=;` line.
fn declared_separator(record: &[u8]) -> Option<Separator> {
    let (key, value) = record.strip_prefix(b"\"").unwrap_or(record).split_at_checked(4)?;
    let byte = value.get(..1).filter(|_| key.eq_ignore_ascii_case(b"sep="))?;
    Separator::ALL
        .into_iter()
        .find(|separator| separator.bytes() == byte || (byte == b" " && *separator == Separator::Spaces))
}
