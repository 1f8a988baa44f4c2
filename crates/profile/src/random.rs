//! Secrets that cannot be guessed.

use base64::Engine;

pub fn bytes<const N: usize>() -> [u8; N] {
    let mut bytes = [0; N];
    getrandom::fill(&mut bytes).expect("the system has a source of randomness");
    bytes
}

pub fn secret() -> String {
    base64::engine::general_purpose::URL_SAFE_NO_PAD.encode(bytes::<24>())
}
