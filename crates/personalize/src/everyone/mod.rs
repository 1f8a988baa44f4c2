//! Statistics of what everyone reads. A word, a site or a subject says something about a person only as far as it is
//! more common with them than with everyone. The `ranking` example writes the files.

mod space;
mod usage;
mod words;

pub use space::Space;
pub(crate) use space::{Probe, Probes};
pub use usage::Usage;
pub(crate) use words::WeightedWords;
pub use words::{Words, stems};
