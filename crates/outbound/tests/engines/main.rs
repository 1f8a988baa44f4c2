//! Every kind of engine, asked over loopback. One test binary, since each costs a link.

mod captured;
mod download;
mod extras;
mod isolation;
mod kinds;
mod limits;
mod mutations;
mod outcomes;
mod support;
