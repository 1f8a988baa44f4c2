//! Pages that come with status 200 and stand in for the real one: white pages, errors and challenges.

use std::collections::HashSet;
use std::sync::LazyLock;

use privet_model::text::words;

use crate::Page;
use crate::document::{FURNITURE, NOT_PROSE};
use crate::phrases::Phrases;

/// In words. An apology is short; a longer page that speaks of errors is about them.
const LONGEST_APOLOGY: usize = 80;

static APOLOGIES: LazyLock<Phrases> = LazyLock::new(|| {
    Phrases::new(
        "service unavailable, service temporarily unavailable, site is temporarily, site is currently, \
         page is temporarily, page is currently unavailable, bad gateway, gateway time*, server error, \
         application error, fatal error, database error, unexpected error, error occurred, error has occurred, \
         error establishing, error [45][0-9][0-9], [45][0-9][0-9] error, 403 forbidden, 404 not found, page not found, \
         could not be found, could not be loaded, could not connect, failed to load, unable to load, went wrong, \
         for maintenance, under maintenance, undergoing maintenance, scheduled maintenance, maintenance mode, \
         be right back, be back soon, be back shortly, back online, try again later, try again in, try again shortly, \
         technical difficulties, too many requests, access denied, just a moment, checking your browser, \
         you are human, are you a robot, enable javascript, wartungsarbeiten, wartungsmodus, fehler aufgetreten, \
         seite nicht gefunden, nicht erreichbar, en maintenance, erreur est survenue, page introuvable, \
         en mantenimiento, pagina no encontrada, in manutenzione",
    )
});

impl Page {
    /// Whether the page is white, or says only that the site is in trouble.
    pub fn is_outage(&self) -> bool {
        let left_out = self.dom.select(&format!("{NOT_PROSE}, {FURNITURE}"));
        let left_out: HashSet<_> = left_out.nodes().iter().map(|node| node.id).collect();
        let (mut text, mut ahead) = (String::new(), self.dom.select("body").nodes().to_vec());
        while let Some(node) = ahead.pop().filter(|_| text.len() < 20 * LONGEST_APOLOGY) {
            if node.is_text() {
                text.extend(node.text().split_whitespace().flat_map(|word| [word, " "]));
            } else if !left_out.contains(&node.id) {
                ahead.extend(node.children_it(true));
            }
        }
        let is_white = text.is_empty() && !self.dom.select("script[type*='ld+json' i]").exists();
        is_white || (words(&text).count() <= LONGEST_APOLOGY && APOLOGIES.any_in(&format!("{} {text}", self.title())))
    }

    /// Whether a browser may show more than is written here.
    pub fn is_scripted(&self) -> bool {
        self.dom.select("script:not([type*=json i]), iframe").exists()
    }
}

/// Whether a short text has taken the place of a longer one, and keeps none of its paragraphs. An error page in
/// unknown words does that, and so does a page that has really been emptied.
pub fn is_wiped(old: &str, new: &str) -> bool {
    let [old_words, new_words] = [old, new].map(|text| words(text).count());
    new_words <= LONGEST_APOLOGY
        && 2 * new_words < old_words
        && !new.lines().any(|line| old.lines().any(|was| was == line))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn white_pages_and_apologies_are_outages_and_short_news_is_not() {
        let is_outage = |html: &str| Page::parse(html, None).unwrap().is_outage();
        for html in [
            "<html><body></body></html>",
            "<title>Shop</title><nav>Home</nav><div id=app></div><script>start()</script>",
            "<title>Just a moment...</title><p>shop.example",
            "<nav>Home</nav><h1>Sorry</h1><p>Something went wrong. Please try again later.",
            "<h1>Error establishing a database connection</h1>",
        ] {
            assert!(is_outage(html), "{html}");
        }
        let guide = format!("<h1>Fixing a server error</h1><p>{}", "Read the log first. ".repeat(30));
        for html in ["<p>No meetings are planned.", "<h1>Hand plane</h1><p>Temporarily unavailable", &guide] {
            assert!(!is_outage(html), "{html}");
        }
    }
}
