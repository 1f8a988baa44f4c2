//! Says why something is private or doubtful, takes "This isn't private", and lists what is worth a second look.

mod grounds;

use std::sync::Arc;

use privet_model::text::clip;
use privet_model::{Address, Choice, Fingerprint, PrivacyRule, Site, SiteKey, SitePrivacy, Standing, TopicId};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::backlog::Backlog;
use crate::catalog::Judged;
use crate::choices::Choices;
use crate::encoder::Encoder;
use crate::history::{History, PageView};
use crate::rules::{Cause, Judgement, Rules};
use crate::{Error, Profile, Result};

const PAGE: usize = 50;
const LONGEST_TEXT: usize = 8_000;

pub struct Review {
    profile: Arc<Profile>,
    encoder: Arc<Encoder>,
    backlog: Arc<Backlog>,
    history: Arc<History>,
    choices: Arc<Choices>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(untagged)]
pub enum Matter {
    Query {
        query: String,
    },
    Page {
        url: String,
        /// Words of the page that are judged by themselves, such as an event's name.
        #[ts(optional)]
        text: Option<String>,
    },
}

#[derive(Serialize, Deserialize, TS)]
pub struct Explanation {
    pub standing: Standing,
    /// In sentences.
    pub why: String,
    /// "This isn't private" would change its standing.
    pub can_be_cleared: bool,
    /// Missing for a search or a document.
    pub site: Option<String>,
    /// How many of that site's pages are private now.
    pub private_on_site: usize,
}

#[derive(Serialize, Deserialize, TS)]
pub struct NotPrivate {
    pub matter: Matter,
    pub whole_site: bool,
    /// Takes an earlier answer back.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub take_back: bool,
}

#[derive(Serialize, Deserialize, TS)]
pub struct ReviewRequest {
    pub offset: usize,
    pub show_private: bool,
}

#[derive(Serialize, TS)]
pub struct ReviewList {
    /// The least certain first, each with its reason.
    pages: Vec<(PageView, String)>,
    total: usize,
    /// The `offset` of the next ones.
    next: Option<usize>,
    /// What the user has said is not private, each with the choice that takes it back.
    exceptions: Vec<(String, Choice)>,
}

impl Matter {
    fn address(&self) -> Result<Address> {
        Ok(match self {
            Self::Query { query } if query.trim().is_empty() => return Err(Error::invalid("the query is empty")),
            Self::Query { query } => Address::of_search(clip(query, LONGEST_TEXT)),
            Self::Page { url, .. } => Address::parse_typed(url)?.without_secrets(),
        })
    }
}

impl Review {
    pub(crate) fn new(
        profile: &Arc<Profile>,
        encoder: &Arc<Encoder>,
        backlog: &Arc<Backlog>,
        history: &Arc<History>,
        choices: &Arc<Choices>,
    ) -> Self {
        let (profile, encoder, backlog) = (profile.clone(), encoder.clone(), backlog.clone());
        Self { profile, encoder, backlog, history: history.clone(), choices: choices.clone() }
    }

    pub fn explain(&self, matter: Matter) -> Result<Explanation> {
        let (address, grounds) = (matter.address()?, self.grounds(&matter)?);
        let (site, Judgement { standing, cause }) = (site_of(&address), grounds.judgement);
        let private_on_site = site.as_ref().map_or(0, |site| {
            let (key, pages) = (SiteKey::of(site.as_str()), self.profile.pages());
            pages.all().filter(|page| page.facts.site == key && page.was_read() && page.is_private()).count()
        });
        Ok(Explanation {
            standing,
            why: self.sentence(&grounds),
            can_be_cleared: !matches!(cause, None | Some(Cause::NoTopic | Cause::Pending | Cause::DoubtfulVisits)),
            site: site.map(|site| site.to_string()),
            private_on_site,
        })
    }

    /// Returns the choices that undo it.
    pub fn not_private(&self, answer: NotPrivate) -> Result<Vec<Choice>> {
        let (address, rules) = (answer.matter.address()?, self.profile.rules());
        let site = site_of(&address).filter(|_| answer.whole_site);
        if answer.whole_site && site.is_none() {
            return Err(Error::invalid("only a web page has a site"));
        }
        let page = Fingerprint::of(&address);
        let exception = |despite| match site.clone() {
            Some(site) => Choice::NotPrivateSite { site, despite },
            None => Choice::NotPrivatePage { page, despite },
        };
        if answer.take_back {
            return self.choices.choose(vec![exception(None)]);
        }

        let mut despite = self.grounds(&answer.matter)?.rules;
        let mut choices = Vec::new();
        // A rule about the site itself is taken off, so that making the site private again needs no more than that.
        if let Some(site) = site.clone().filter(|_| despite.iter().any(PrivacyRule::is_about_site)) {
            despite.retain(|rule| !rule.is_about_site());
            choices.push(Choice::SitePrivacy { site, privacy: Some(SitePrivacy::Ordinary) });
        }
        if rules.private_pages.contains(&page) {
            choices.push(Choice::PrivatePage { page, private: false });
        }
        if rules.corrections.get(&page).is_some_and(|corrected| rules.marks.covers(corrected.topic)) {
            choices.push(Choice::PageTopic { page, topic: None });
        }
        if let Choice::NotPrivatePage { despite: Some(earlier), .. }
        | Choice::NotPrivateSite { despite: Some(earlier), .. } = rules.current(&exception(None))
        {
            despite.extend(earlier);
        }
        let marked = self.profile.tree.topics().filter(|&topic| rules.marks.own(topic).is_some());
        despite.extend(marked.map(|topic| PrivacyRule::Mark(self.profile.tree[topic].key.clone())));
        despite.sort();
        despite.dedup();
        choices.push(exception(Some(despite)));
        self.choices.choose(choices)
    }

    /// The private pages and searches, 50 at a time.
    pub fn list(&self, request: ReviewRequest) -> Result<ReviewList> {
        if !request.show_private {
            return Err(Error::invalid("this lists private pages, so it needs “Show private”"));
        }
        let pages = self.profile.pages();
        let private = pages.all().filter(|page| page.is_private() && page.facts.visit_count > 0);
        let mut found: Vec<_> = private.map(|page| (self.certainty(&page), page.facts.id)).collect();
        drop(pages);
        found.sort_by(|a, b| a.0.total_cmp(&b.0).then(b.1.cmp(&a.1)));
        let ids: Vec<_> = found.iter().skip(request.offset).take(PAGE).map(|&(_, id)| id).collect();
        let classifier = self.encoder.classifier();
        let explained = self.history.page_views(&ids, true)?.into_iter().map(|view| {
            let grounds = self.stored_grounds(view.id, classifier.as_deref())?;
            Ok((view, grounds.map(|grounds| self.sentence(&grounds)).unwrap_or_default()))
        });
        Ok(ReviewList {
            pages: explained.collect::<Result<_>>()?,
            total: found.len(),
            next: Some(request.offset.saturating_add(PAGE)).filter(|&next| next < found.len()),
            exceptions: if request.offset == 0 { self.exceptions(&self.profile.rules())? } else { Vec::new() },
        })
    }

    fn exceptions(&self, rules: &Rules) -> Result<Vec<(String, Choice)>> {
        let mut named = Vec::new();
        for choice in rules.choices.values() {
            match choice {
                Choice::NotPrivateSite { site, despite: Some(_) } => named.push((site.to_string(), choice.cleared())),
                Choice::NotPrivatePage { page, despite: Some(_) } => {
                    let label = self.profile.store.labels_of(&[*page])?.pop().flatten();
                    let name = label.map(|(_, url, title)| if title.is_empty() { url } else { title });
                    named
                        .push((name.unwrap_or_else(|| "A page or search that is not stored".into()), choice.cleared()));
                }
                _ => {}
            }
        }
        Ok(named)
    }

    /// From one half to 1 for the classifier's judgements. What follows from the user's own acts comes after those.
    fn certainty(&self, page: &Judged) -> f32 {
        let tree = self.profile.tree;
        let is_default = |topic: TopicId| tree.lineage(topic).any(|above| tree[above].default_sensitivity.is_some());
        match page.judgement.cause {
            Some(Cause::Mark(topic)) if is_default(topic) && page.facts.suspects.contains(&topic) => {
                page.facts.certainty
            }
            Some(Cause::Mark(topic)) => {
                page.topics.iter().find(|scored| scored.topic == topic).map_or(0.0, |it| it.score).midpoint(1.0)
            }
            Some(Cause::PrivateVisits) => 2.0,
            Some(Cause::Rule) => 3.0,
            _ => 4.0,
        }
    }
}

fn site_of(address: &Address) -> Option<Site> {
    Site::parse(address.site()).ok().filter(|_| address.is_web() && address.search_terms().is_none())
}
