//! HTML as a stream of tags and text. Exports never close their lists properly, and may be one line of any length.

use std::cell::RefCell;
use std::io::BufRead;

use html5ever::tokenizer::states::RawKind;
use html5ever::tokenizer::{BufferQueue, Tag, TagKind, Token, TokenSink, TokenSinkResult, Tokenizer};

use super::Fault;

pub(super) enum Piece {
    Open(Tag),
    Close(Tag),
    /// Not that of scripts and styles. Bytes that are not UTF-8 come as the replacement character.
    Text(String),
}

pub(super) fn attribute<'a>(tag: &'a Tag, name: &str) -> Option<&'a str> {
    tag.attrs.iter().find(|attribute| &*attribute.name.local == name).map(|attribute| &*attribute.value)
}

/// Gives each piece to `take`, with its line.
pub(super) fn read(mut html: impl BufRead, mut take: impl FnMut(Piece, u64) -> Result<(), Fault>) -> Result<(), Fault> {
    let (tokenizer, queue) = (Tokenizer::new(Pieces::default(), Default::default()), BufferQueue::default());
    let (mut bytes, mut is_code) = (Vec::new(), false);
    // No character is cut in two at a `>`.
    while html.read_until(b'>', &mut bytes)? > 0 {
        queue.push_back((&*String::from_utf8_lossy(&bytes)).into());
        bytes.clear();
        let _ = tokenizer.feed(&queue);
        for (piece, line) in tokenizer.sink.0.take() {
            match &piece {
                Piece::Text(_) if is_code => continue,
                Piece::Open(tag) => is_code = holds_code(tag),
                _ => is_code = false,
            }
            take(piece, line)?;
        }
    }
    Ok(())
}

fn holds_code(tag: &Tag) -> bool {
    matches!(&*tag.name, "script" | "style")
}

#[derive(Default)]
struct Pieces(RefCell<Vec<(Piece, u64)>>);

impl TokenSink for Pieces {
    type Handle = ();

    fn process_token(&self, token: Token, line: u64) -> TokenSinkResult<()> {
        let piece = match token {
            Token::CharacterTokens(text) => Piece::Text(text.into()),
            Token::TagToken(tag) if tag.kind == TagKind::StartTag => Piece::Open(tag),
            Token::TagToken(tag) => Piece::Close(tag),
            _ => return TokenSinkResult::Continue,
        };
        let starts_code = matches!(&piece, Piece::Open(tag) if holds_code(tag));
        self.0.borrow_mut().push((piece, line));
        if starts_code { TokenSinkResult::RawData(RawKind::Rawtext) } else { TokenSinkResult::Continue }
    }
}
