//! Who is searching.

use privet_model::query::Lens;
use privet_profile::settings::Config;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Asker {
    Owner,
    /// An unpaired browser. It learns nothing of the profile, and teaches it nothing.
    Guest,
}

impl Asker {
    pub(crate) fn lenses(self, config: &Config) -> Vec<Lens> {
        match self {
            Self::Owner => config.settings().lenses.clone(),
            Self::Guest => Lens::defaults(),
        }
    }
}
