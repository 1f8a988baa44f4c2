//! Which of a page's addresses a visit is stored under.

use jiff::Timestamp;
use privet_model::{Address, Fingerprint, SitePrivacy};

use crate::{Profile, Result};

impl Profile {
    /// The page's one address, unless the user has decided something about the address as it was spelled. The visit
    /// then stays under that, so that it is private, corrected or kept out just as they decided.
    pub fn address_to_keep(&self, visited: &Address, time: Timestamp) -> Result<Address> {
        let spelled = visited.as_spelled();
        let Some(canonical) = visited.respelled() else { return Ok(spelled) };
        let (rules, own, one) = (self.rules(), Fingerprint::of(&spelled), Fingerprint::of(&canonical));
        let has_site_rule = canonical.site() != spelled.site()
            && rules.secrets.privacy_of(spelled.site()).is_some_and(|privacy| privacy != SitePrivacy::Ordinary);
        let is_kept_out = has_site_rule || rules.tombstones.cover(&spelled, time);
        let is_chosen = rules.private_pages.contains(&own)
            || rules.secrets.has_private_word(&spelled.words())
            || rules.corrections.get(&own).is_some_and(|corrected| rules.corrections.get(&one) != Some(corrected));
        // A stored page that could not be joined with its twin keeps its visits too.
        let stays =
            is_kept_out || (!rules.private_pages.contains(&one) && (is_chosen || self.store.page_id(own)?.is_some()));
        Ok(if stays { spelled } else { canonical })
    }
}
