//! The text that lets someone into a circle: its key, and the sites that the inviter shares.

use privet_model::Site;
use privet_profile::{Error, Result};
use privet_store::sealed::FolderKey;

const SITE: &str = "site:";

pub(super) fn write(key: &FolderKey, sites: &[Site]) -> String {
    let sites: String = sites.iter().map(|site| format!(" {SITE}{site}")).collect();
    format!("privet-circle {}{sites}", key.expose())
}

/// It may have been quoted, wrapped or surrounded by a message on its way.
pub(super) fn read(text: &str) -> Result<(FolderKey, Vec<Site>)> {
    let key = FolderKey::find_in(text).map_err(Error::invalid)?;
    let named = text.split_whitespace().filter_map(|word| word.strip_prefix(SITE));
    let sites = named.map(|site| Site::parse(site.trim_end_matches(|c: char| !c.is_alphanumeric() && c != ']')));
    Ok((key, sites.collect::<Result<_, _>>()?))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_invitation_survives_being_mailed() {
        let (key, sites) = (FolderKey::generate(), ["a.example", "b.example"].map(|site| Site::parse(site).unwrap()));
        let mailed = format!("\u{feff}Hi! Here: “{}”.\r\nSee you", write(&key, &sites).replace(' ', "\r\n> "));
        let (found, named) = read(&mailed).unwrap();
        assert_eq!((found.expose(), named), (key.expose(), sites.to_vec()));
        assert!(read(&write(&key, &sites)[..60]).is_err());
    }
}
