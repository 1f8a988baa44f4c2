//! JSON Lines, and JSON files that hold lists of visits or bookmarks, at any depth.

use std::fmt;
use std::rc::Rc;

use jiff::Timestamp;
use serde::de::{self, DeserializeSeed, Deserializer, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde_json::Value;

use super::input::{Gauge, Input, is_remark};
use super::record::{Field, Record};
use super::sink::Sink;
use super::time::Times;
use super::{Entry, Fault, Place, bookmarks};

/// The keys under which Google Takeout, Safari and others keep their visits.
pub(super) const VISIT_LISTS: &[&str] = &["browser history", "history", "visits"];
/// The same for the bookmarks of Firefox and of read-later services.
pub(super) const BOOKMARK_LISTS: &[&str] = &["articles", "bookmarks", "children", "collections", "links", "list"];
/// These may hold either.
pub(super) const OTHER_LISTS: &[&str] = &["data", "entries", "items", "results"];

pub(super) fn is_visit(line: &str) -> bool {
    let record = serde_json::from_str(line).map(Record::of_object);
    record.is_ok_and(|record| record.has(Field::Url) && (record.has(Field::Time) || record.has(Field::Date)))
}

fn times(input: &Input, sink: &Sink) -> Times {
    let head = String::from_utf8_lossy(&input.head);
    let texts: Vec<_> = head.split('"').collect();
    let is_time = |name| Field::named(name).is_some_and(|name| name.field.is_time());
    let values = texts.windows(3).filter(|pair| pair[1].trim() == ":" && is_time(pair[0]));
    Times::new(sink.options.date_order, values.map(|pair| pair[2].into()))
}

pub(super) fn read_lines(mut input: Input, sink: &mut Sink) -> Result<(), Fault> {
    let (times, file_time) = (times(&input, sink), input.modified);
    let entry = |line: &str| match serde_json::from_str(line).map_err(Fault::in_json_line)? {
        Value::Object(object) => Record::of_object(object).into_entry(&times, file_time),
        _ => Err(Fault::NotAnObject),
    };
    let (mut buffer, mut number) = (Vec::new(), 0);
    while let Some(line) = input.line(&mut buffer)? {
        number += 1;
        // Files that were joined keep their byte-order marks, and lines cut from a list their commas.
        let line = line.map(|line| line.trim_matches(|c: char| c.is_whitespace() || matches!(c, '\u{feff}' | ',')));
        if !line.as_ref().is_ok_and(|line| line.is_empty() || is_remark(line)) {
            sink.advance(input.gauge.next_entry());
            sink.put(Place::Line(number), line.and_then(entry))?;
        }
    }
    Ok(())
}

pub(super) fn read_whole(input: Input, sink: &mut Sink) -> Result<(), Fault> {
    let times = times(&input, sink);
    let mut file = File { sink, times, gauge: input.gauge, modified: input.modified, count: 0 };
    let mut json = serde_json::Deserializer::from_reader(input.text);
    // Some tools write one indented object after another.
    while json.end().is_err() {
        Walk { file: &mut file, is_item: true, in_bookmarks: false }.deserialize(&mut json)?;
    }
    Ok(())
}

struct File<'s, 'a> {
    sink: &'s mut Sink<'a>,
    times: Times,
    gauge: Rc<Gauge>,
    modified: Timestamp,
    count: u64,
}

impl File<'_, '_> {
    fn put<E: de::Error>(&mut self, entry: Result<Entry, Fault>) -> Result<(), E> {
        self.count += 1;
        self.sink.advance(self.gauge.next_entry());
        self.sink.put(Place::Entry(self.count), entry).map_err(E::custom)
    }
}

/// Walks a JSON value without holding it, and gives up the visits in it one by one.
struct Walk<'f, 's, 'a> {
    file: &'f mut File<'s, 'a>,
    /// It stands where a visit is expected, and not under a key that might have held a list.
    is_item: bool,
    in_bookmarks: bool,
}

impl Walk<'_, '_, '_> {
    fn plain_value<E: de::Error>(self, entry: Result<Entry, Fault>) -> Result<(), E> {
        if self.is_item { self.file.put(entry) } else { Ok(()) }
    }
}

impl<'de> DeserializeSeed<'de> for Walk<'_, '_, '_> {
    type Value = ();

    fn deserialize<D: Deserializer<'de>>(self, json: D) -> Result<(), D::Error> {
        json.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Walk<'_, '_, '_> {
    type Value = ();

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a list of visits")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut list: A) -> Result<(), A::Error> {
        let Self { file, in_bookmarks, .. } = self;
        while list.next_element_seed(Walk { file, is_item: true, in_bookmarks })?.is_some() {}
        Ok(())
    }

    fn visit_map<A: MapAccess<'de>>(self, mut object: A) -> Result<(), A::Error> {
        let Self { file, is_item, in_bookmarks } = self;
        let (mut record, count_before) = (Record::default(), file.count);
        let mut has_lists = false;
        while let Some(key) = object.next_key::<String>()? {
            let is_among = |keys: &[&str]| keys.iter().any(|listed| listed.eq_ignore_ascii_case(&key));
            // Pocket files its items by their numbers.
            let is_list = [VISIT_LISTS, BOOKMARK_LISTS, OTHER_LISTS].into_iter().any(is_among)
                || (in_bookmarks && key.parse::<u64>().is_ok());
            if is_list && !record.has(Field::Url) {
                has_lists = true;
                let in_bookmarks = in_bookmarks || is_among(BOOKMARK_LISTS);
                object.next_value_seed(Walk { file, is_item: false, in_bookmarks })?;
            } else if key == "roots" {
                has_lists = true;
                let roots = object.next_value()?;
                bookmarks::in_chromium_tree(&roots, file.modified).try_for_each(|entry| file.put(entry))?;
            } else if let Some(field) = Field::named(&key) {
                record.set(field, object.next_value()?);
            } else {
                object.next_value::<IgnoredAny>()?;
            }
        }
        record.is_bookmark |= in_bookmarks;
        // Among bookmarks, what has no address is a folder, a separator or a note.
        let is_entry = record.has(Field::Url) || (is_item && !has_lists && !in_bookmarks);
        if is_entry && file.count == count_before {
            file.put(record.into_entry(&file.times, file.modified))
        } else {
            Ok(())
        }
    }

    fn visit_str<E: de::Error>(self, url: &str) -> Result<(), E> {
        let entry = url.starts_with("http").then(|| Entry::bookmark(url, "", None, self.file.modified));
        self.plain_value(entry.unwrap_or(Err(Fault::NotAnObject)))
    }

    fn visit_u64<E: de::Error>(self, _: u64) -> Result<(), E> {
        self.visit_unit()
    }

    fn visit_i64<E: de::Error>(self, _: i64) -> Result<(), E> {
        self.visit_unit()
    }

    fn visit_f64<E: de::Error>(self, _: f64) -> Result<(), E> {
        self.visit_unit()
    }

    fn visit_bool<E: de::Error>(self, _: bool) -> Result<(), E> {
        self.visit_unit()
    }

    fn visit_unit<E: de::Error>(self) -> Result<(), E> {
        self.plain_value(Err(Fault::NotAnObject))
    }
}
