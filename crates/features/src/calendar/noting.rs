//! Decides what to keep of a page's events and text.

use jiff::Timestamp;
use jiff::civil::Date;
use privet_model::text::clip;
use privet_model::{Address, Fingerprint};
use privet_pages::Page;
use privet_pages::events::Event;
use privet_profile::Result;
use privet_store::Excerpt;
use privet_store::calendar::{Announcement, Finder};

use super::{Events, day_of};

/// In bytes.
const LONGEST_TITLE: usize = 200;

#[derive(Default)]
pub(super) struct Findings {
    pub title: String,
    pub events: Vec<Event>,
    /// Whatever else the page was seen to announce is withdrawn.
    pub is_whole: bool,
    /// Where changes are followed: the main text, and that of the last check.
    pub text: Option<String>,
    pub old_text: Option<String>,
}

impl Findings {
    /// A page that lists any events, past ones too, shows its list to a crawl as it does to a browser.
    pub fn of(page: &Page, read_on: Date) -> Self {
        let events = page.events(read_on);
        Self { title: page.title(), is_whole: !events.is_empty(), events, ..Self::default() }
    }
}

impl Events {
    /// Call it after `learn`: the events belong to the visit at `time`, and are not kept if that was declined.
    pub fn note(&self, address: &Address, time: Timestamp, html: &str) -> Result<()> {
        let address = address.without_secrets();
        let known = self.profile.store.page_id(Fingerprint::of(&address))?;
        let (Some(id), Ok(page)) = (known, Page::parse(html, Some(address.as_str()))) else { return Ok(()) };
        if page.is_outage() {
            return Ok(());
        }
        let findings = Findings::of(&page, day_of(time));
        self.keep_events(Finder { page: id, visit: Some(time) }, &address, &self.sift(&address, findings, time))
    }

    /// Leaves out what is over, what was forgotten `since`, and private things if those are not to be stored.
    pub(super) fn sift(&self, address: &Address, findings: Findings, since: Timestamp) -> Findings {
        let Findings { title, mut events, is_whole, text, old_text } = findings;
        let (today, title) = (day_of(self.profile.now()), clip(&title, LONGEST_TITLE).to_owned());
        let lines = [&text, &old_text].into_iter().flatten().flat_map(|text| text.lines());
        let of_events = events.iter().map(|event| Excerpt::event(address, event, &title));
        let excerpts: Vec<_> = of_events.chain(lines.map(|line| Excerpt::paragraph(address, line))).collect();
        let mut unwanted = self.excerpts.unwanted(&excerpts, since).into_iter();
        let mut is_wanted = || unwanted.next() == Some(false);
        events.retain(|event| is_wanted() && event.last_day() >= today);
        for event in &mut events {
            event.link = event.link.as_ref().map(Address::without_secrets);
        }
        let [text, old_text] =
            [text, old_text].map(|text| Some(text?.lines().filter(|_| is_wanted()).collect::<Vec<_>>().join("\n")));
        Findings { title, events, is_whole, text, old_text }
    }

    pub(super) fn keep_events(&self, finder: Finder, address: &Address, findings: &Findings) -> Result<()> {
        let announcement =
            Announcement { address, title: &findings.title, events: &findings.events, is_whole: findings.is_whole };
        Ok(self.profile.store.set_events(finder, announcement, day_of(self.profile.now()))?)
    }
}
