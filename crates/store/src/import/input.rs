//! A file as a stream of UTF-8, whose start can be looked at first.

use std::cell::Cell;
use std::fs::File;
use std::io::{self, BufRead, BufReader, Cursor, Read};
use std::path::Path;
use std::rc::Rc;

use encoding_rs_io::DecodeReaderBytesBuilder;
use jiff::Timestamp;

use super::Fault;

/// In bytes: a line, a row, or an item of a list.
pub(super) const LONGEST_ENTRY: u64 = 16 << 20;
/// Takeout's HTML begins with 140 kB of styles.
const HEAD: u64 = 256 << 10;

pub(super) struct Input<'a> {
    pub head: Vec<u8>,
    pub modified: Timestamp,
    pub gauge: Rc<Gauge>,
    pub text: BufReader<Box<dyn Read + 'a>>,
}

/// Follows the reading of a file, for progress and for the limit on an entry's length.
#[derive(Default)]
pub(super) struct Gauge {
    size: u64,
    read: Cell<u64>,
    entry_start: Cell<u64>,
}

impl Gauge {
    /// Notes that an entry has ended, and tells how much of the file has been read.
    pub fn next_entry(&self) -> f32 {
        self.entry_start.set(self.read.get());
        self.read.get() as f32 / self.size.max(1) as f32
    }
}

struct Gauged<R>(R, Rc<Gauge>);

impl<R: Read> Read for Gauged<R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let Self(inner, gauge) = self;
        if gauge.read.get() - gauge.entry_start.get() > LONGEST_ENTRY {
            return Err(io::Error::other(Fault::TooLong));
        }
        inner.read(buffer).inspect(|&count| gauge.read.update(|read| read + count as u64))
    }
}

impl<'a> Input<'a> {
    pub fn of_file(path: &Path) -> Result<Self, Fault> {
        let facts = path.metadata()?;
        if !facts.is_file() {
            return Err(Fault::NotAFile);
        }
        Self::new(File::open(path)?, facts.len(), modified(path)?)
    }

    pub fn new(bytes: impl Read + 'a, size: u64, modified: Timestamp) -> Result<Self, Fault> {
        let gauge = Rc::new(Gauge { size, ..Gauge::default() });
        let mut text =
            DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(Gauged(bytes, gauge.clone()));
        let mut head = Vec::new();
        text.by_ref().take(HEAD).read_to_end(&mut head)?;
        let text = BufReader::new(Box::new(Cursor::new(head.clone()).chain(text)) as Box<dyn Read>);
        Ok(Self { head, modified, gauge, text })
    }

    pub fn is_database(&self) -> bool {
        self.head.starts_with(b"SQLite format 3\0")
    }

    /// The next line, however it ends. Of a line past the limit nothing is kept, and the line after it comes next.
    pub fn line<'b>(&mut self, line: &'b mut Vec<u8>) -> io::Result<Option<Result<&'b str, Fault>>> {
        line.clear();
        let mut length = 0;
        loop {
            self.gauge.next_entry();
            let buffer = self.text.fill_buf()?;
            if buffer.is_empty() && length == 0 {
                return Ok(None);
            }
            let end = memchr::memchr2(b'\n', b'\r', buffer);
            let (part, last) = (&buffer[..end.unwrap_or(buffer.len())], end.is_some() || buffer.is_empty());
            let (used, after_return) =
                (part.len() + usize::from(end.is_some()), end.is_some_and(|end| buffer[end] == b'\r'));
            length += part.len() as u64;
            if length <= LONGEST_ENTRY {
                line.extend_from_slice(part);
            }
            self.text.consume(used);
            if after_return && self.text.fill_buf()?.starts_with(b"\n") {
                self.text.consume(1);
            }
            if last {
                let text = if length > LONGEST_ENTRY {
                    Err(Fault::TooLong)
                } else {
                    str::from_utf8(line).or(Err(Fault::Encoding))
                };
                return Ok(Some(text));
            }
        }
    }
}

/// A comment, a heading, or the fence that text keeps when it is copied from a chat or a manual.
pub(super) fn is_remark(line: &str) -> bool {
    ["#", "// ", "```"].iter().any(|start| line.starts_with(start))
}

pub(super) fn modified(path: &Path) -> io::Result<Timestamp> {
    Timestamp::try_from(path.metadata()?.modified()?).map_err(io::Error::other)
}
