//! How messages are worded, so that one text serves the window and the terminal.
//!
//! A message gives its cause and its remedy in plain words. What helps only at a terminal, such as a command, a key of
//! `config.toml` or a library's own complaint, follows as an aside: in backticks, between round brackets. The command
//! line prints the whole message, and the window leaves the asides out (`ui/api/message.ts`).

use std::fmt::Display;
use std::io::{self, ErrorKind};

/// With the space before it.
pub fn aside(detail: impl Display) -> String {
    format!(" (`{}`)", detail.to_string().replace('`', "'"))
}

/// For the system's own dialog, where no page is there to do it.
pub fn without_asides(message: &str) -> String {
    let mut parts = message.split(" (`");
    let first = parts.next().unwrap_or_default();
    let rest: String = parts.map(|part| part.split_once("`)").map_or(part, |(_, after)| after)).collect();
    [first, &rest].concat().replace('`', "\"")
}

/// What is wrong with a file or folder that the message has just named, and what to do.
pub fn file_trouble(error: &io::Error) -> String {
    let plain = match error.kind() {
        ErrorKind::NotFound => "there is no such file or folder; check the path, and that its drive is connected",
        ErrorKind::PermissionDenied => "you have no permission to use it; change its permissions, or choose another",
        ErrorKind::NotADirectory | ErrorKind::AlreadyExists => "a file is where a folder should be; check the path",
        ErrorKind::IsADirectory => "a folder is where a file should be; check the path",
        ErrorKind::ReadOnlyFilesystem => "its drive is read-only; choose a place on another",
        ErrorKind::StorageFull | ErrorKind::QuotaExceeded => "the disk is full; free some space",
        ErrorKind::InvalidFilename => "the name is too long, or cannot be a file's; choose another",
        // Privet's own words.
        ErrorKind::Other if error.raw_os_error().is_none() => return error.to_string(),
        _ => return format!("it cannot be read or written{}; check the file and its drive", aside(error)),
    };
    plain.into()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_dialog_gets_no_aside_and_no_backtick() {
        let message = format!("`port` is taken{}; close it (now){}", aside("`bind` (os error 98)"), aside("--port"));
        assert_eq!(without_asides(&message), "\"port\" is taken; close it (now)");
    }
}
