//! What follows a damaged database, and what the user is told of it.

use privet_features::circles::Circles;
use privet_profile::{Profile, Result};

const MARKS_LOST: &str = "Your list of private topics cannot be read in full, so only plain queries are sent, and \
    nothing is shared. Restore a backup, or review the list and run `privet call accept_marks`.";

pub(crate) fn notices(profile: &Profile, circles: &Circles) -> Result<Vec<String>> {
    let mut notices = attend(profile, circles)?;
    notices.extend(profile.rules().unreadable.then(|| MARKS_LOST.into()));
    Ok(notices)
}

/// While a damaged database is there, withdraws the shares that were made from it, and says how things stand.
pub(crate) fn attend(profile: &Profile, circles: &Circles) -> Result<Vec<String>> {
    let files = profile.files_set_aside()?;
    if files.is_empty() {
        return Ok(Vec::new());
    }
    let mut notices = vec![format!(
        "The database was damaged and was set aside as {}. Its history is missing here until you restore a backup. \
            Deleting the file ends this notice, and so does forgetting anything on this device, which deletes it too.",
        files.join(", ")
    )];
    if profile.store.decisions_lost()? {
        notices.push(
            "If you were in a circle or synced devices, delete your file from that folder and join again.".into(),
        );
    }
    notices.extend(circles.withdraw_unapproved_shares()?);
    Ok(notices)
}
