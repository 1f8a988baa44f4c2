//! Reads and writes `config.toml`. A message names the key and the line, and never quotes the line: it may hold a key.

use std::io::{ErrorKind, Read};
use std::path::Path;
use std::time::SystemTime;

use privet_model::message::file_trouble;
use privet_store::files;
use toml_edit::{ArrayOfTables, DocumentMut, Item, Table, TableLike};

use super::{Settings, mistakes};
use crate::{Error, Result};

pub const FILE: &str = "config.toml";
const LARGEST: u64 = 1 << 20;
/// The file is read again after each word.
const MOST_TIDIED: usize = 64;

pub(super) fn stamp(folder: &Path) -> Option<(SystemTime, u64)> {
    let facts = std::fs::metadata(folder.join(FILE)).ok()?;
    Some((facts.modified().ok()?, facts.len()))
}

pub(super) fn text(folder: &Path) -> Result<String> {
    let mut bytes = Vec::new();
    match std::fs::File::open(folder.join(FILE)).and_then(|file| file.take(LARGEST + 1).read_to_end(&mut bytes)) {
        Err(error) if error.kind() != ErrorKind::NotFound => return Err(fault(folder, file_trouble(&error))),
        _ if bytes.len() as u64 > LARGEST => return Err(fault(folder, "it is larger than 1 MB")),
        _ => {}
    }
    let (text, _, is_malformed) = encoding_rs::UTF_8.decode(&bytes);
    if is_malformed { Err(fault(folder, "it is not UTF-8 text; save it as UTF-8")) } else { Ok(text.into_owned()) }
}

fn fault(folder: &Path, cause: impl std::fmt::Display) -> Error {
    Error::invalid(format!("{}: {cause}", folder.join(FILE).display()))
}

pub(super) fn read(folder: &Path) -> Result<Settings> {
    parse(&text(folder)?).map_err(|cause| fault(folder, cause))
}

fn parse(text: &str) -> Result<Settings> {
    let (mut text, mut tidied) = (text.to_owned(), 0);
    loop {
        let placed = |error: &toml::de::Error, describe: &dyn Fn(&str) -> String| {
            let before = error.span().map_or(0, |span| text[..span.start].matches('\n').count());
            Error::invalid(format!("line {}: {}", before + 1, describe(text.lines().nth(before).unwrap_or_default())))
        };
        let document = toml::Deserializer::parse(&text)
            .map_err(|error| placed(&error, &|line| mistakes::in_line(line, error.message())))?;
        let error = match serde_path_to_error::deserialize::<_, Settings>(document) {
            Ok(settings) => return settings.check().map(|()| settings),
            Err(error) => error,
        };
        // "SEND" and " send" mean "send". Only such words are tidied, since names, keys and paths keep their case.
        let complaint = error.inner().message();
        let word = error.inner().span().filter(|_| complaint.starts_with(mistakes::UNKNOWN_WORD));
        let word = word.map(|span| (text[span.clone()].to_lowercase().replace(' ', ""), span));
        match word.filter(|(tidy, span)| *tidy != text[span.clone()] && tidied < MOST_TIDIED) {
            Some((tidy, span)) => text.replace_range(span, &tidy),
            None => return Err(placed(error.inner(), &|_| mistakes::in_value(error.path(), complaint))),
        }
        tidied += 1;
    }
}

pub(super) fn replace(folder: &Path, text: &str) -> Result<()> {
    parse(text)?;
    Ok(files::replace(&folder.join(FILE), text.as_bytes())?)
}

/// The settings of `own`, with `other` filling the keys that it lacks. Also the keys on which the two differ.
pub(super) fn filled(own: &str, other: &str) -> Result<(Settings, Vec<String>)> {
    let table = |text: &str| text.parse::<toml::Table>().map_err(|error| Error::invalid(error.message()));
    let (mut merged, mut differing) = (table(own)?, Vec::new());
    fill(&mut merged, table(other)?, "", &mut differing);
    differing.sort();
    Ok((parse(&toml::to_string(&merged).map_err(Error::failed)?)?, differing))
}

fn fill(own: &mut toml::Table, other: toml::Table, prefix: &str, differing: &mut Vec<String>) {
    for (key, value) in other {
        match (own.get_mut(&key), value) {
            (None, value) => _ = own.insert(key, value),
            (Some(toml::Value::Table(own)), toml::Value::Table(other)) => {
                fill(own, other, &format!("{prefix}{key}."), differing)
            }
            (Some(own), value) => differing.extend((*own != value).then(|| format!("{prefix}{key}"))),
        }
    }
}

pub(super) fn write_difference(folder: &Path, before: &Settings, after: &Settings) -> Result<()> {
    replace(folder, &with_difference(&text(folder)?, before, after)?)
}

fn with_difference(text: &str, before: &Settings, after: &Settings) -> Result<String> {
    let parsed = |text: &str| text.parse::<DocumentMut>().map_err(|error| Error::invalid(error.message()));
    let written = |settings| parsed(&toml::to_string(settings).map_err(Error::failed)?);
    let mut document = parsed(text)?;
    apply(document.as_table_mut(), written(before)?.as_table(), written(after)?.as_table());
    Ok(document.to_string())
}

fn apply(kept: &mut dyn TableLike, before: &dyn TableLike, after: &dyn TableLike) {
    for (key, _) in before.iter().filter(|(key, _)| !after.contains_key(key)) {
        kept.remove(key);
    }
    for (key, new) in after.iter() {
        let old = before.get(key);
        if old.map(Item::to_string) == Some(new.to_string()) {
            continue;
        }
        if let (Some(old), Some(new)) = (old.and_then(Item::as_table_like), new.as_table_like())
            && let Some(table) = kept.entry(key).or_insert_with(toml_edit::table).as_table_like_mut()
        {
            apply(table, old, new);
        } else if let (Some(old), Some(new)) = (old.and_then(Item::as_array_of_tables), new.as_array_of_tables())
            && let Some(list) = kept.get_mut(key).and_then(Item::as_array_of_tables_mut)
        {
            *list = changed_list(list, old, new);
        } else if let (Some(value), Some(new)) = (kept.get_mut(key).and_then(Item::as_value_mut), new.as_value()) {
            *value.decor_mut() = std::mem::replace(value, new.clone()).decor().clone();
        } else {
            kept.insert(key, new.clone());
        }
    }
}

/// An entry keeps its comments when it is moved, and when it is edited in its place.
fn changed_list(kept: &ArrayOfTables, before: &ArrayOfTables, after: &ArrayOfTables) -> ArrayOfTables {
    let place_in = |list: &ArrayOfTables, entry: &Table| list.iter().position(|it| it.to_string() == entry.to_string());
    let entry = |(place, new): (usize, &Table)| {
        let was_edited = before.get(place).is_some_and(|old| place_in(after, old).is_none());
        let origin = place_in(before, new).or(was_edited.then_some(place));
        let (mut entry, old) =
            origin.and_then(|at| kept.get(at).cloned().zip(before.get(at).cloned())).unwrap_or_default();
        apply(&mut entry, &old, new);
        entry.set_position(kept.get(place).and_then(Table::position));
        entry
    };
    after.iter().enumerate().map(entry).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_wrong_setting_is_named_with_its_line() {
        let message = |text| parse(text).unwrap_err().to_string();
        assert!(message("port = 1\n[privacy]\nlevle = 2").starts_with("line 3: `privacy.levle` is not a setting"));
        assert!(message("[search]\nproxy = \"socks5://127.0.0.1:1\"").starts_with("line 2: `search.proxy`"));
        assert!(message("port = \"many\"").starts_with("line 1: `port`"));
        assert!(["port =\u{a0}1", "proxy = “a”"].iter().all(|text| message(text).contains("retype it")));
        assert!(message("[privacy]\nlevel = 9").contains("`privacy.level`"));
        assert!(message("[[engines]]\nkind = \"searxng\"").contains("(`url`) is missing"));
        assert!(!message("[[engines]]\nkind = \"kagi\"\nkey = hunter2").contains("hunter2"));
    }

    #[test]
    fn a_word_is_read_in_any_case_and_other_text_keeps_its_own() {
        let text = |hints: &str, kind: &str| {
            format!("privacy.hints = \"{hints}\"\n[[engines]]\nkind = '{kind}'\nkey = \"SEND\"\nname = \"My Own\"")
        };
        assert_eq!(parse(&text("SEND", " Brave-API")).unwrap(), parse(&text("send", "brave-api")).unwrap());
        let message = parse(&text("SENT", "kagi")).unwrap_err().to_string();
        assert_eq!(message, "line 1: `privacy.hints` takes one of these words: offer or send");
    }

    #[test]
    fn engines_keep_their_comments_through_any_change() {
        let text = "# one\n[[engines]]\nkind = \"brave\" # quick\n\n# two\n[[engines]]\nkind = \"mwmbl\"\n\n\
            [privacy]\nlevel = 1 # shy\n";
        let changes: [fn(&mut Settings); 4] = [
            |settings| settings.engines.swap(0, 1),
            |settings| settings.engines[0].enabled = false,
            |settings| settings.engines.insert(0, Settings::default().engines.remove(0)),
            |settings| settings.privacy.level = 3,
        ];
        let mut text = text.to_owned();
        for change in changes {
            let before = parse(&text).unwrap();
            let mut after = before.clone();
            change(&mut after);
            text = with_difference(&text, &before, &after).unwrap();
            assert_eq!(parse(&text).unwrap(), after);
            let comments =
                ["# one\n[[engines]]\nkind = \"brave\" # quick", "# two\n[[engines]]\nkind = \"mwmbl", "# shy"];
            assert!(comments.iter().all(|comment| text.contains(comment)), "{text}");
        }
    }

    #[test]
    fn a_change_keeps_comments_and_adds_no_defaults() {
        let text = "# mine\nport = 9\nproxy = \"http://127.0.0.1:1\"\nengines = []\n";
        let before = parse(text).unwrap();
        let mut after = Settings { proxy: None, port: 8, engines: Settings::default().engines, ..before.clone() };
        after.privacy.level = 0;
        let written = with_difference(text, &before, &after).unwrap();
        assert_eq!(parse(&written).unwrap(), after);
        assert!(written.starts_with("# mine\nport = 8\n") && !written.contains("store_private"), "{written}");
        assert_eq!(parse(&with_difference(&written, &after, &before).unwrap()).unwrap(), before);
    }
}
