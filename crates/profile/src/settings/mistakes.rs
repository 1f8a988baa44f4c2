//! Says in plain words what the parsers have against a setting.

use privet_model::message::aside;
use serde_path_to_error::{Path, Segment};

/// A word that is none of those that its setting takes.
pub(super) const UNKNOWN_WORD: &str = "unknown variant";

pub(super) fn in_line(line: &str, complaint: &str) -> String {
    // They come with text copied from a page or a word processor, and look right.
    let is_lookalike = |c: char| (c.is_whitespace() && !c.is_ascii()) || "“”„‘’".contains(c);
    let plain = match complaint {
        _ if line.contains(is_lookalike) => "it has curly quotes or a no-break space, so retype it",
        _ if complaint.starts_with("duplicate") => "this is set twice; take one out",
        _ => "it cannot be read; write a setting like name = \"text\", with both quotes, and a heading like [privacy]",
    };
    format!("{plain}{}", aside(complaint))
}

/// It never repeats a value of the wrong type, which may be a key.
pub(super) fn in_value(path: &Path, complaint: &str) -> String {
    let names = path.iter().filter(|step| !matches!(step, Segment::Seq { .. })).map(ToString::to_string);
    let key = names.collect::<Vec<_>>().join(".");
    let expected = complaint.rsplit_once(", expected ").map_or("", |(_, expected)| expected);
    let choices = expected.trim_start_matches("one of ").replace('`', "");
    if complaint.starts_with("unknown field") {
        format!("`{key}` is not a setting; the settings there are {choices}")
    } else if complaint.starts_with(UNKNOWN_WORD) {
        format!("`{key}` takes one of these words: {choices}")
    } else if let Some(name) = complaint.strip_prefix("missing field ") {
        format!("this entry of `{key}` needs {name}")
    } else if complaint.starts_with("invalid ") || complaint.starts_with("wanted ") {
        format!("`{key}` must be {}", kind_of_value(expected))
    } else {
        // One of Privet's own types has said it.
        format!("{complaint}{}", aside(key))
    }
}

fn kind_of_value(expected: &str) -> &'static str {
    match expected {
        "u8" => "a small whole number, without quotes",
        "u16" => "a whole number from 0 to 65535, without quotes",
        "f64" => "a number, without quotes",
        "a boolean" => "true or false, without quotes",
        "a sequence" => "a list, in square brackets",
        _ if expected.starts_with("struct") => "a heading in square brackets, with its settings below it",
        _ => "text, in quotes",
    }
}
