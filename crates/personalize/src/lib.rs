//! What Privet works out from the whole profile. It does no I/O. Only `ambiguity`, which never sees the
//! profile, has a part in what is sent.

pub mod ambiguity;
pub mod everyone;
pub mod interest;
pub mod legibility;
pub mod recommend;
pub mod rerank;
