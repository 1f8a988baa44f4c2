//! The classifier on the real encoder, which these tests find in `PRIVET_MODEL_DIR` or the user's cache.

mod files;
mod independence;
mod languages;
mod pages;
mod private_text;
mod public_data;
mod support;
mod topics;
