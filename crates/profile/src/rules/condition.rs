//! uBlacklist's expressions about a result: `/regex/i`, `title *= "sale" & !host $= ".example.org"`.

use privet_model::Address;
use regex::{Regex, RegexBuilder};

/// Of parentheses and negations.
const DEEPEST: usize = 16;
const LARGEST_REGEX: usize = 1 << 20;

#[derive(Debug)]
pub(super) enum Condition {
    Matches(Field, Regex),
    Not(Box<Self>),
    All(Vec<Self>),
    Any(Vec<Self>),
}

#[derive(Debug, Clone, Copy)]
pub(super) enum Field {
    Url,
    Scheme,
    Host,
    Path,
    Title,
}

impl Condition {
    /// Takes an expression off the start of `rest`.
    pub fn read(rest: &mut &str) -> Option<Self> {
        any(rest, DEEPEST)
    }

    pub fn holds(&self, address: &Address, title: &str) -> bool {
        let url = address.url();
        match self {
            Self::Matches(field, regex) => regex.is_match(match field {
                Field::Url => url.as_str(),
                Field::Scheme => url.scheme(),
                Field::Host => url.host_str().unwrap_or_default(),
                Field::Path => &url[url::Position::BeforePath..url::Position::AfterQuery],
                Field::Title => title,
            }),
            Self::Not(inner) => !inner.holds(address, title),
            Self::All(parts) => parts.iter().all(|part| part.holds(address, title)),
            Self::Any(parts) => parts.iter().any(|part| part.holds(address, title)),
        }
    }
}

/// Takes `sign` off the start of `rest`, if it is there.
pub(super) fn take(rest: &mut &str, sign: &str) -> bool {
    rest.trim_start().strip_prefix(sign).map(|after| *rest = after).is_some()
}

fn any(rest: &mut &str, depth_left: usize) -> Option<Condition> {
    let all = |rest: &mut &str| joined(rest, "&", |rest| single(rest, depth_left)).map(Condition::All);
    joined(rest, "|", all).map(Condition::Any)
}

fn joined(rest: &mut &str, sign: &str, part: impl Fn(&mut &str) -> Option<Condition>) -> Option<Vec<Condition>> {
    let mut parts = vec![part(rest)?];
    while take(rest, sign) {
        parts.push(part(rest)?);
    }
    Some(parts)
}

fn single(rest: &mut &str, depth_left: usize) -> Option<Condition> {
    let depth_left = depth_left.checked_sub(1)?;
    if take(rest, "!") {
        return Some(Condition::Not(single(rest, depth_left)?.into()));
    }
    if take(rest, "(") {
        return any(rest, depth_left).filter(|_| take(rest, ")"));
    }
    let field = match letters(rest) {
        "" | "u" | "url" => Field::Url,
        "t" | "title" => Field::Title,
        "scheme" => Field::Scheme,
        "host" => Field::Host,
        "path" => Field::Path,
        _ => return None,
    };
    take(rest, "=~");
    let operators = [("=", "^", "$"), ("^=", "^", ""), ("$=", "", "$"), ("*=", "", "")];
    let source = match operators.into_iter().find(|(sign, ..)| take(rest, sign)) {
        Some((_, start, end)) => format!("{start}{}{end}", regex::escape(&quoted(rest)?)),
        None => between_slashes(rest)?.into(),
    };
    let flags = letters(rest).to_ascii_lowercase();
    let regex = RegexBuilder::new(&source).case_insensitive(flags.contains('i')).size_limit(LARGEST_REGEX).build();
    flags.chars().all(|flag| "imsu".contains(flag)).then_some(Condition::Matches(field, regex.ok()?))
}

fn letters<'a>(rest: &mut &'a str) -> &'a str {
    let text = rest.trim_start();
    *rest = text.trim_start_matches(|c: char| c.is_ascii_alphabetic());
    &text[..text.len() - rest.len()]
}

fn quoted(rest: &mut &str) -> Option<String> {
    let mut characters = rest.trim_start().chars();
    let quote = characters.next().filter(|first| matches!(first, '"' | '\''))?;
    let mut text = String::new();
    loop {
        match characters.next()? {
            '\\' => text.push(characters.next()?),
            end if end == quote => break,
            other => text.push(other),
        }
    }
    *rest = characters.as_str();
    Some(text)
}

/// As in JavaScript, a slash that is escaped or in a class does not end it.
fn between_slashes<'a>(rest: &mut &'a str) -> Option<&'a str> {
    let text = rest.trim_start().strip_prefix('/')?;
    let (mut is_escaped, mut in_class) = (false, false);
    let end = text.find(|c| {
        if std::mem::take(&mut is_escaped) {
            return false;
        }
        is_escaped = c == '\\';
        in_class = (in_class || c == '[') && c != ']';
        c == '/' && !in_class
    })?;
    *rest = &text[end + 1..];
    Some(&text[..end]).filter(|source| !source.is_empty())
}
