//! Street addresses and rooms, which stand beside a date and are no title.

use std::sync::LazyLock;

use privet_model::text::fold;
use regex::Regex;

static PLACE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(
        r"(?x) ^(at\ )?(
          [0-9]+[a-z]?,?\ ((n|s|e|w|ne|nw|se|sw)\.?|north|south|east|west|rue|avenue|boulevard|place)\ [a-z0-9]
        | [0-9]+[a-z]?\ ([a-z0-9.']+\ ){1,3}(st|street|ave|avenue|rd|road|blvd|boulevard|dr|drive|lane|ln|way|plaza|pl|place
            |square|court|ct|parkway|pkwy|highway|hwy|circle|terrace)\b
        | [a-z.\ -]*(strasse|straße|str\.|platz|weg|gasse|allee|straat|laan|plein)\ [0-9]
        | (via|calle|avenida|rua|piazza)\ [a-z\ ]+,?\ [0-9]
        | [a-z.\ ]+,\ [a-z]+\.?,?\ [0-9]{5}(-[0-9]{4})?$
        | (room|rm|suite|ste|floor|raum|saal|salle|sala|p\.?o\.?\ box)\.?\ \#?[a-z]?[0-9]
        | [0-9]+(st|nd|rd|th)\ floor
        | ([a-z0-9.'&-]+\ ){0,4}((conference|meeting|board|community|hearing)\ ?room|chambers|council\ chamber|city\ hall
            |village\ hall|courthouse|auditorium)(\ \#?[a-z]?[0-9]*[a-z]?)?\ ?($|[,(–-])
        | (via\ )?(zoom|webex|online|virtual|teleconference)$
        )",
    )
    .expect("a constant pattern")
});

/// Whether the text begins as a place does. "Chess club, Room 5" does not.
pub(super) fn is_place(text: &str) -> bool {
    let folded = fold(text);
    // "Concert in the auditorium" names more than a room.
    PLACE.find(&folded).is_some_and(|found| ![" in ", " at "].iter().any(|link| found.as_str().contains(link)))
        || followed_by_address(&folded)
}

/// As in "Central Library, 400 S. State Street".
fn followed_by_address(folded: &str) -> bool {
    const VENUES: &[&str] = &["library", "hall", "center", "centre", "building", "school", "church", "office", "house"];
    folded
        .split_once(", ")
        .is_some_and(|(name, rest)| VENUES.iter().any(|venue| name.ends_with(venue)) && PLACE.is_match(rest))
}
