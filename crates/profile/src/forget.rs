//! Forgetting on request, and by the retention period.

use std::sync::Arc;
use std::time::Duration;

use futures_util::future::BoxFuture;
use jiff::Timestamp;
use privet_model::{Address, Fingerprint, Site, TopicId};
use privet_store::{Erased, Tombstone};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::backlog::Backlog;
use crate::catalog::Judged;
use crate::encoder::Encoder;
use crate::excerpts::{Excerpts, JudgedExcerpt};
use crate::folder::typed_path;
use crate::ledger::Ledger;
use crate::profile::Lock;
use crate::settings::Config;
use crate::upkeep::{Change, Subscriber, Upkeep};
use crate::{Error, Profile, Result};

pub struct Eraser {
    profile: Arc<Profile>,
    config: Arc<Config>,
    encoder: Arc<Encoder>,
    backlog: Arc<Backlog>,
    excerpts: Arc<Excerpts>,
    ledger: Arc<Ledger>,
    upkeep: Arc<Upkeep>,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
#[serde(tag = "scope", rename_all = "snake_case")]
pub enum Forgetting {
    /// By its address, with or without `https://`, or a document's whole path.
    Page {
        url: String,
    },
    /// With the queries and addresses that name it.
    Site {
        site: String,
    },
    /// Pages and queries that may be about the topic or one below it, and the hints that named them.
    Topic {
        topic: String,
    },
    Since {
        #[ts(type = "string")]
        time: Timestamp,
    },
    /// Everything that is private now.
    Private,
    All,
}

#[derive(Debug, Clone, Serialize, Deserialize, TS)]
pub struct ForgetRequest {
    #[serde(flatten)]
    pub scope: Forgetting,
    /// The person's other devices keep theirs.
    #[serde(default)]
    #[ts(as = "Option<bool>", optional)]
    pub here_only: bool,
}

fn page_named(typed: &str) -> Result<Fingerprint> {
    let path = typed_path(typed);
    let file = path.is_absolute().then(|| url::Url::from_file_path(path.canonicalize().unwrap_or(path)).ok()).flatten();
    let address = Address::parse_typed(file.as_ref().map_or(typed, url::Url::as_str))
        .map_err(|_| Error::invalid("give the page's address, such as example.org/page, or a document's path"))?;
    Ok(Fingerprint::of(&address.without_secrets()))
}

/// Whoever gives a path means a part of the site, and would lose all of it.
fn site_named(typed: &str) -> Result<Site> {
    let site = Site::parse(typed)?;
    site.single()?;
    let after_scheme = typed.trim().split_once("://").map_or(typed.trim(), |(_, rest)| rest);
    if after_scheme.trim_end_matches(['/', '*']).contains(['/', '?', '#']) {
        return Err(Error::invalid(format!(
            "this is a page's address, and forgetting a site erases all of it. Forget the one page (--page), or give just {site}"
        )));
    }
    Ok(site)
}

impl Eraser {
    pub(crate) fn new(
        profile: &Arc<Profile>,
        config: &Arc<Config>,
        encoder: &Arc<Encoder>,
        backlog: &Arc<Backlog>,
        excerpts: &Arc<Excerpts>,
        ledger: &Arc<Ledger>,
        upkeep: &Arc<Upkeep>,
    ) -> Self {
        Self {
            profile: profile.clone(),
            config: config.clone(),
            encoder: encoder.clone(),
            backlog: backlog.clone(),
            excerpts: excerpts.clone(),
            ledger: ledger.clone(),
            upkeep: upkeep.clone(),
        }
    }

    /// Refuses what `forget` would, so that nobody is asked to confirm a mistake.
    pub fn check(&self, request: &ForgetRequest) -> Result<()> {
        match &request.scope {
            Forgetting::Page { url } => _ = page_named(url)?,
            Forgetting::Site { site } => _ = site_named(site)?,
            Forgetting::Topic { topic } => _ = self.profile.find_topic(topic)?,
            Forgetting::Since { time } if *time > self.profile.now() => {
                return Err(Error::invalid("this time lies in the future"));
            }
            Forgetting::Since { .. } | Forgetting::Private | Forgetting::All => {}
        }
        Ok(())
    }

    /// Marks and rules stay.
    pub fn forget(&self, request: ForgetRequest) -> Result<Erased> {
        self.check(&request)?;
        let erased = self.erase(request)?;
        // Requests that left no trace have no topics or pages to be told apart by.
        self.ledger.forget_in_memory(Timestamp::MAX);
        Ok(erased)
    }

    /// What the user forgot on another device.
    pub fn apply_forgets(&self, tombstones: &[Tombstone]) -> Result<()> {
        self.replace_history(|now| Ok(self.profile.store.forget_unasked(tombstones, now)?))?;
        self.ledger.forget_in_memory(Timestamp::MAX);
        Ok(())
    }

    /// A query that was stored as harmless, for someone who stores nothing private.
    pub fn erase_query(&self, query: &Address) -> Result<()> {
        let (key, query) = (self.profile.store.tombstone_key()?, Fingerprint::of(query));
        self.replace_history(|now| {
            Ok(self.profile.store.forget_unasked(&[Tombstone::page(key, query, now).kept_here()], now)?)
        })
        .map(drop)
    }

    fn erase(&self, ForgetRequest { scope, here_only }: ForgetRequest) -> Result<Erased> {
        // Loading it commits, so it must come before the lock.
        let classifier = match scope {
            Forgetting::Topic { .. } | Forgetting::Private => Some(self.encoder.required()?),
            _ => None,
        };
        if classifier.is_some() {
            self.backlog.classify_all()?;
        }
        let with_excerpts = |pages, now, is_meant: &dyn Fn(&JudgedExcerpt) -> bool| match &classifier {
            Some(classifier) => self.excerpts.tombstones_of(classifier, pages, now, is_meant),
            None => Ok(pages),
        };
        let key = self.profile.store.tombstone_key()?;
        self.replace_history(|now| {
            let those = |is_meant: &dyn Fn(&Judged) -> bool| -> Vec<_> {
                self.profile
                    .pages()
                    .all()
                    .filter(is_meant)
                    .map(|page| Tombstone::page(key, page.facts.fingerprint, now))
                    .collect()
            };
            let (mut topics, is_all_private) = (Vec::new(), matches!(scope, Forgetting::Private));
            let tombstones = match scope {
                Forgetting::Page { url } => vec![Tombstone::page(key, page_named(&url)?, now)],
                Forgetting::Site { site } => {
                    let site = site_named(&site)?;
                    let queries = self.profile.store.queries_with(site.as_str())?.into_iter();
                    queries
                        .map(|query| Tombstone::page(key, query, now))
                        .chain([Tombstone::site(key, &site, now)])
                        .collect()
                }
                Forgetting::Private => with_excerpts(those(&|page| page.is_private()), now, &|it| it.private)?,
                Forgetting::Since { time } => vec![Tombstone::span(time, now)],
                Forgetting::All => vec![Tombstone::span(Timestamp::MIN, now)],
                Forgetting::Topic { topic } => {
                    let topic = self.profile.find_topic(&topic)?;
                    topics.extend(self.profile.tree.subtree(topic));
                    let is_under = |below: &TopicId| self.profile.tree.is_under(*below, topic);
                    let pages = those(&|page| {
                        page.suspects.iter().chain(page.topics.first().map(|best| &best.topic)).any(is_under)
                    });
                    with_excerpts(pages, now, &|excerpt| excerpt.suspects.iter().any(is_under))?
                }
            };
            let placed = |tombstone: Tombstone| if here_only { tombstone.kept_here() } else { tombstone };
            let tombstones: Vec<_> = tombstones.into_iter().map(placed).collect();
            let mut erased = self.profile.store.forget(&tombstones, &topics, now)?;
            if is_all_private {
                let rest = self.profile.store.forget_private_visits(now)?;
                (erased.visits, erased.pages) = (erased.visits + rest.visits, erased.pages + rest.pages);
            }
            Ok(erased)
        })
    }

    /// For work that erases or replaces pages. Nothing is learned meanwhile, and all that was made from them is dropped.
    pub(crate) fn replace_history<T>(&self, work: impl FnOnce(Timestamp) -> Result<T>) -> Result<T> {
        let outcome = self.profile.commit(Lock::Exclusive, |now| Ok((work(now)?, Change::Replaced)))?;
        self.profile.save_supports()?;
        self.profile.store.scrub_if_due()?;
        // The scrub has emptied the index.
        self.upkeep.request();
        Ok(outcome)
    }

    /// A day's slack, so that the files are rewritten once a day and not after every visit.
    fn expire(&self) -> Result<()> {
        let oldest = self.config.settings().oldest_kept(self.profile.now());
        self.ledger.forget_in_memory(oldest);
        let overdue = oldest.checked_sub(jiff::SignedDuration::from_hours(24));
        if overdue.is_ok_and(|overdue| {
            self.profile.store.oldest_record().is_ok_and(|first| first.is_some_and(|first| first < overdue))
        }) {
            self.replace_history(|now| Ok(self.profile.store.expire(oldest, now)?))?;
            self.profile.store.update_index()?;
        }
        Ok(())
    }
}

impl Subscriber for Eraser {
    fn settle(&self) -> Result<()> {
        self.expire()
    }

    fn background(self: Arc<Self>) -> Option<BoxFuture<'static, ()>> {
        Some(Box::pin(async move {
            loop {
                tokio::time::sleep(Duration::from_secs(3600)).await;
                if self.config.settings().privacy.retention_days > 0 {
                    self.upkeep.request();
                }
            }
        }))
    }
}
