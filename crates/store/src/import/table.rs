//! CSV and its relatives, as history tools and spreadsheets save them.

use std::collections::VecDeque;
use std::path::Path;

use csv_core::{ReadFieldResult, Reader, ReaderBuilder};
use jiff::Timestamp;
use serde_json::Value;

use super::input::{Input, LONGEST_ENTRY};
use super::record::{Field, Name, Record};
use super::sink::Sink;
use super::time::Times;
use super::{Entry, Fault, Place};

/// Titles and notes may stand above the header.
const LINES_SEARCHED: usize = 30;
/// A row's quoted cells may span this many lines.
const TALLEST_ROW: usize = 1000;

pub(super) struct Layout {
    separator: u8,
    /// The header has a space after each separator, as when typed. A quote after that space still opens a cell.
    spaced: bool,
    header_line: usize,
    columns: Vec<Option<Name>>,
    /// No column could hold a time under a name that is not known here, so these are bookmarks without dates.
    is_undated: bool,
}

impl Layout {
    /// From the first line that names a column of addresses, preferring one that names times too.
    pub fn find(head: &[u8]) -> Option<Self> {
        let head = String::from_utf8_lossy(head).replace("\r\n", "\n");
        let candidates = b",;\t|".iter().flat_map(|&separator| {
            let mut cutter = Cutter::new(separator, false);
            head.split(['\n', '\r'])
                .take(LINES_SEARCHED)
                .zip(1..)
                .filter(|(line, _)| !line.trim_start_matches('"').starts_with("http"))
                .map(move |(line, header_line)| {
                    let names = cutter.alone(line);
                    let spaced = names.iter().skip(1).all(|name| name.starts_with(' '));
                    let columns: Vec<_> = names.iter().map(|name| Field::named(name)).collect();
                    let is_undated = names.iter().zip(&columns).all(|(name, column)| match column {
                        Some(name) => !name.field.is_time(),
                        None => ["note", "notes", "comment"].iter().any(|it| name.trim().eq_ignore_ascii_case(it)),
                    });
                    Self { separator, spaced, header_line, columns, is_undated }
                })
        });
        candidates
            .filter(|layout| layout.has(Field::Url))
            .min_by_key(|layout| (!layout.has_times(), layout.header_line))
    }

    pub fn has_times(&self) -> bool {
        self.columns.iter().flatten().any(|name| name.field.is_time())
    }

    /// Whether the line's first quote ends a cell. It then goes on from the line above, however like a row it looks.
    fn closes_quote(&self, line: &str) -> bool {
        let (line, separator) = (line.replace("\"\"", ""), char::from(self.separator));
        line.split_once('"').is_some_and(|(before, after)| {
            !before.trim_end().ends_with(separator) && (after.is_empty() || after.starts_with(separator))
        })
    }

    fn cutter(&self) -> Cutter {
        Cutter::new(self.separator, self.spaced)
    }

    fn has(&self, field: Field) -> bool {
        self.columns.iter().flatten().any(|name| name.field == field)
    }

    /// Every cell that holds a time, since any of them may show whether days or months come first.
    fn time_cells(&self, mut input: Input) -> impl Iterator<Item = String> {
        let (mut cutter, mut buffer) = (self.cutter(), Vec::new());
        let rows = std::iter::from_fn(move || Some(cutter.alone(input.line(&mut buffer).ok()??.unwrap_or_default())));
        let cells = rows.skip(self.header_line).flat_map(|cells| cells.into_iter().zip(&self.columns));
        cells.filter(|(_, column)| column.is_some_and(|name| name.field.is_time())).map(|(cell, _)| cell)
    }

    fn entry(&self, cells: Vec<String>, times: &Times, file_time: Timestamp) -> Result<Entry, Fault> {
        if cells.iter().skip(self.columns.len()).any(|cell| !cell.trim().is_empty()) {
            return Err(Fault::ExtraCells);
        }
        let mut record = Record::default();
        for (cell, column) in cells.into_iter().zip(&self.columns) {
            if let Some(column) = column {
                record.set(*column, Value::String(cell));
            }
        }
        record.is_bookmark |= self.is_undated;
        record.into_entry(times, file_time)
    }
}

/// The table is gone through twice: this looks over its times, before its rows are read.
pub(super) fn times(input: Input, layout: &Layout, sink: &Sink) -> Result<Times, Fault> {
    if !layout.has_times() && !layout.is_undated {
        return Err(Fault::NoColumn("time"));
    }
    Ok(Times::new(sink.options.date_order, layout.time_cells(input)))
}

pub(super) fn read_file(path: &Path, layout: &Layout, sink: &mut Sink) -> Result<(), Fault> {
    let times = times(Input::of_file(path)?, layout, sink)?;
    read(Input::of_file(path)?, layout, times, sink)
}

pub(super) fn read(input: Input, layout: &Layout, times: Times, sink: &mut Sink) -> Result<(), Fault> {
    let file_time = input.modified;
    let mut lines = Lines { input, ahead: VecDeque::new(), buffer: Vec::new(), number: 0 };
    let (mut cutter, mut trial_cutter) = (layout.cutter(), layout.cutter());
    while let Some(line) = lines.next()? {
        let place = Place::Line(lines.number);
        if lines.number <= layout.header_line as u64 || line.as_deref().is_ok_and(|line| line.trim() == "```") {
            continue;
        }
        let is_row = |line: &str| {
            !layout.closes_quote(line)
                && matches!(
                    layout.entry(trial_cutter.alone(line), &times, file_time),
                    Ok(Entry::Visit(_) | Entry::Hidden(..))
                )
        };
        match line.and_then(|line| lines.row(&line, &mut cutter, is_row)) {
            Ok(cells) if cells.iter().all(|cell| cell.trim().is_empty()) => {}
            cells => sink.put(place, cells.and_then(|cells| layout.entry(cells, &times, file_time)))?,
        }
        sink.advance(lines.input.gauge.next_entry());
    }
    Ok(())
}

/// Lines that can be looked ahead into, so that a stray quote costs one row and not the rest of the file.
struct Lines<'a> {
    input: Input<'a>,
    ahead: VecDeque<Result<String, Fault>>,
    buffer: Vec<u8>,
    number: u64,
}

impl Lines<'_> {
    fn next(&mut self) -> Result<Option<Result<String, Fault>>, Fault> {
        self.look(0)?;
        self.number += 1;
        Ok(self.ahead.pop_front())
    }

    fn look(&mut self, distance: usize) -> Result<Option<&str>, Fault> {
        if distance == self.ahead.len() {
            self.ahead.extend(self.input.line(&mut self.buffer)?.map(|line| line.map(String::from)));
        }
        Ok(self.ahead.get(distance).and_then(|line| line.as_deref().ok()))
    }

    fn row(
        &mut self,
        first: &str,
        cutter: &mut Cutter,
        mut is_row: impl FnMut(&str) -> bool,
    ) -> Result<Vec<String>, Fault> {
        cutter.start();
        let (mut whole, mut taken, mut length) = (cutter.feed(first), 0, 0);
        while !whole {
            let within_limits = taken < TALLEST_ROW && length < LONGEST_ENTRY;
            let line = self.look(taken)?.filter(|line| within_limits && !is_row(line)).ok_or(Fault::OpenQuote)?;
            (whole, taken, length) = (cutter.feed(line), taken + 1, length + line.len() as u64);
        }
        self.ahead.drain(..taken);
        self.number += taken as u64;
        Ok(std::mem::take(&mut cutter.cells))
    }
}

/// Cuts lines into cells.
struct Cutter {
    reader: Reader,
    spaced: bool,
    cells: Vec<String>,
    cell: Vec<u8>,
}

impl Cutter {
    fn new(separator: u8, spaced: bool) -> Self {
        Self { reader: ReaderBuilder::new().delimiter(separator).build(), spaced, cells: Vec::new(), cell: Vec::new() }
    }

    fn start(&mut self) {
        self.reader.reset();
        self.cells.clear();
        self.cell.clear();
    }

    fn alone(&mut self, line: &str) -> Vec<String> {
        self.start();
        self.feed(line);
        std::mem::take(&mut self.cells)
    }

    /// Whether the row ends with this line.
    fn feed(&mut self, line: &str) -> bool {
        let mut output = [0; 512];
        for mut rest in [line.as_bytes(), b"\n"] {
            while !rest.is_empty() {
                let (outcome, read, written) = self.reader.read_field(rest, &mut output);
                rest = &rest[read..];
                self.cell.extend_from_slice(&output[..written]);
                if let ReadFieldResult::Field { record_end } = outcome {
                    self.cells.push(String::from_utf8_lossy(&self.cell).into());
                    self.cell.clear();
                    if record_end {
                        return true;
                    }
                    rest = rest.strip_prefix(b" ").filter(|_| self.spaced).unwrap_or(rest);
                }
            }
        }
        self.cells.is_empty() && self.cell.is_empty()
    }
}
