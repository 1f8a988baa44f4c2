//! Reading and writing the standard streams.

use std::fmt::Display;
use std::io::{BufRead, BufReader, IsTerminal, Stdin, Write};

use anyhow::{Result, bail};
use serde::Serialize;

const LONGEST_LINE: u64 = 4 << 20;

/// Text from pages and engines must not steer the terminal.
pub fn printable(text: &str) -> String {
    text.chars().map(|c| if c.is_control() && c != '\n' { '\u{fffd}' } else { c }).collect()
}

pub fn warn(notices: &[String]) {
    notices.iter().for_each(|notice| eprintln!("privet: {}", printable(notice)));
}

/// Unlike `println!`, it does not panic on a closed pipe.
pub fn print_line(line: impl Display) -> Result<()> {
    Ok(writeln!(std::io::stdout(), "{line}")?)
}

pub fn print_json_lines<T: Serialize>(values: impl IntoIterator<Item = T>) -> Result<()> {
    let mut lines = Vec::new();
    for value in values {
        serde_json::to_writer(&mut lines, &value)?;
        lines.push(b'\n');
    }
    Ok(std::io::stdout().write_all(&lines)?)
}

/// Yes where there is no terminal to ask on.
pub fn confirm(question: &str) -> Result<bool> {
    if !std::io::stdin().is_terminal() {
        return Ok(true);
    }
    Ok(matches!(ask(&format!("{question} [y/N]"))?.as_str(), "y" | "yes"))
}

/// Gives the answer in lower case.
pub fn ask(question: &str) -> Result<String> {
    eprint!("{question} ");
    let mut answer = String::new();
    std::io::stdin().read_line(&mut answer)?;
    Ok(answer.trim().to_lowercase())
}

/// It is a secret, so a terminal does not show it. Piped in, it may come with the text of a message around it.
pub fn read_invitation() -> Result<String> {
    if std::io::stdin().is_terminal() {
        return Ok(rpassword::prompt_password("Invitation: ")?);
    }
    let mut pasted = Vec::new();
    std::io::Read::read_to_end(&mut std::io::Read::take(std::io::stdin(), LONGEST_LINE), &mut pasted)?;
    Ok(String::from_utf8_lossy(&pasted).into())
}

/// Standard input in batches of the lines that have arrived, so that a pipe is quick and a dialogue works too.
pub struct InputLines(BufReader<Stdin>);

impl InputLines {
    pub fn new() -> Self {
        Self(BufReader::with_capacity(1 << 16, std::io::stdin()))
    }

    /// None at the end.
    pub fn batch(&mut self, most: usize) -> Result<Option<Vec<String>>> {
        let mut lines = Vec::new();
        while lines.is_empty() || (lines.len() < most && self.0.buffer().contains(&b'\n')) {
            let mut line = Vec::new();
            match std::io::Read::take(&mut self.0, LONGEST_LINE).read_until(b'\n', &mut line)? as u64 {
                0 => break,
                LONGEST_LINE => bail!("a line of the input is longer than 4 MB"),
                _ => lines.push(String::from_utf8_lossy(&line).trim_matches(['\r', '\n', '\u{feff}']).to_owned()),
            }
        }
        Ok(Some(lines).filter(|lines| !lines.is_empty()))
    }
}
