//! What a forget would take, for the user to see first.

use privet_model::text::clip;
use privet_model::{Fingerprint, PageId};
use privet_store::{Counted, Erased, Preview, TextWanted};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use super::scope::{Item, Plan};
use super::{Eraser, ForgetRequest, Forgetting};
use crate::Result;

const LONGEST_TITLE: usize = 300;
/// Pages that wait for the classifier are classified to be listed, but not a whole import's worth for a short list.
const MOST_CLASSIFIED: usize = 200;

#[derive(Serialize, Deserialize, TS)]
pub struct PreviewRequest {
    #[serde(flatten)]
    pub request: ForgetRequest,
    pub show_private: bool,
    /// The length of each list.
    pub most: usize,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct ForgetPreview {
    #[serde(flatten)]
    pub erased: Erased,
    pub others: Vec<Counted>,
    pub going: Listing,
    /// What only may belong, whether it was chosen or not.
    pub maybe: Listing,
    /// For the forget itself.
    pub digest: Fingerprint,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Listing {
    /// Watches, and then the latest first.
    pub first: Vec<Listed>,
    pub count: usize,
    /// How many of all are private, and so not listed.
    pub hidden: usize,
}

#[derive(Debug, Serialize, Deserialize, TS)]
pub struct Listed {
    pub id: Fingerprint,
    pub kind: ListedAs,
    pub title: String,
    pub url: String,
    /// Those that would go.
    pub visits: usize,
    /// Whether the page would stay, with its other visits.
    pub is_partial: bool,
}

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum ListedAs {
    Page,
    Search,
    /// An event, or a paragraph of a page.
    Passage,
    /// A page or a feed that will no longer be watched.
    Watch,
}

/// What goes of a page.
#[derive(Clone, Copy)]
enum Loss {
    Whole,
    Visits(usize),
    Watch,
}

/// Apart from that of its page, which may be listed too.
fn watch_id(page: Fingerprint) -> Fingerprint {
    Fingerprint(!page.0)
}

/// Many pages are looked up several times faster so.
fn in_catalog_order(pages: impl Iterator<Item = PageId>) -> impl Iterator<Item = PageId> {
    let mut pages = Vec::from_iter(pages);
    pages.sort_unstable();
    pages.into_iter()
}

impl Eraser {
    pub fn preview(&self, PreviewRequest { request, show_private, most }: PreviewRequest) -> Result<ForgetPreview> {
        let plan = self.plan(&request)?;
        let preview = self.profile.store.preview_forget(&plan.forget, plan.now)?;
        let digest = self.digest(&request, &plan, &preview);
        let maybe: Vec<_> = plan.chosen.iter().chain(&plan.spared).collect();
        let maybe_pages = maybe.iter().filter_map(|item| match item {
            Item::Page(page, _) => Some((*page, Loss::Whole)),
            Item::Excerpt { .. } => None,
        });
        let watches = preview.watches.iter().map(|&page| (page, Loss::Watch));
        // A feed that was never visited has nothing to lose but its watch.
        let read = preview.pages.iter().filter(|(page, visits)| *visits > 0 || !preview.watches.contains(page));
        let pages = watches.chain(read.map(|&(page, visits)| (page, Loss::Visits(visits))));
        let excerpts: Vec<_> = plan.excerpts.iter().chain(&plan.chosen).collect();
        Ok(ForgetPreview {
            going: self.list(pages.collect(), &excerpts, show_private, most)?,
            maybe: self.list(maybe_pages.collect(), &maybe, show_private, most)?,
            erased: preview.erased,
            others: plan.others(preview.others),
            digest,
        })
    }

    /// Of all that is listed, going or not. Choosing among what may belong leaves it the same.
    pub(super) fn digest(&self, request: &ForgetRequest, plan: &Plan, preview: &Preview) -> Fingerprint {
        // Whoever forgets everything means a page that has come since, too.
        if matches!(request.scope, Forgetting::All) {
            return Fingerprint(0);
        }
        let pages = self.profile.pages();
        let fingerprint = |page| Some(pages.facts_of(page)?.fingerprint);
        let going = in_catalog_order(preview.pages.iter().map(|&(page, _)| page)).filter_map(fingerprint);
        let watches = preview.watches.iter().filter_map(|&page| fingerprint(page).map(watch_id));
        let items = plan.excerpts.iter().chain(&plan.chosen).chain(&plan.spared).map(Item::fingerprint);
        let mut listed: Vec<_> = going.chain(watches).chain(items).map(|listed| listed.0).collect();
        listed.sort_unstable();
        listed.dedup();
        Fingerprint(listed.into_iter().fold(0, |digest, listed| digest ^ listed))
    }

    /// Only the excerpts count among the `items`.
    fn list(&self, rows: Vec<(PageId, Loss)>, items: &[&Item], show_private: bool, most: usize) -> Result<Listing> {
        self.backlog
            .classify_now(&Vec::from_iter(rows.iter().take(most.max(MOST_CLASSIFIED)).map(|&(page, _)| page)))?;
        let pages = self.profile.pages();
        let shown = |id| pages.get(id).filter(|page| show_private || page.is_cleared()).map(|page| page.facts);
        let mut hidden = in_catalog_order(rows.iter().map(|&(id, _)| id)).filter(|&id| shown(id).is_none()).count();
        let listed = rows
            .iter()
            .filter_map(|&(id, loss)| shown(id).map(|it| (id, it.fingerprint, loss, it.visit_count as usize)));
        let listed: Vec<_> = listed.take(most).collect();
        drop(pages);
        let (mut count, mut first) = (rows.len(), Vec::new());
        for (page, id, loss, all) in listed {
            let (id, visits, is_partial) = match loss {
                Loss::Whole => (id, all, false),
                Loss::Visits(visits) => (id, visits, visits < all),
                Loss::Watch => (watch_id(id), 0, false),
            };
            first.extend(self.profile.store.pages(&[page], TextWanted::NONE)?.pop().map(|page| Listed {
                id,
                kind: match loss {
                    Loss::Watch => ListedAs::Watch,
                    _ if page.is_query => ListedAs::Search,
                    _ => ListedAs::Page,
                },
                title: clip(&page.title, LONGEST_TITLE).into(),
                url: page.url,
                visits,
                is_partial,
            }));
        }
        for item in items {
            let Item::Excerpt { excerpt, is_private } = item else { continue };
            count += 1;
            if *is_private && !show_private {
                hidden += 1;
            } else if first.len() < most {
                let (id, url) = (excerpt.fingerprint(), excerpt.address.to_string());
                let title = clip(excerpt.texts[0].trim(), LONGEST_TITLE).into();
                first.push(Listed { id, kind: ListedAs::Passage, title, url, visits: 0, is_partial: false });
            }
        }
        Ok(Listing { first, count, hidden })
    }
}
