//! Finds what a standing rests on, and puts that in words.

use privet_classify::{Classifier, PageText, Priority};
use privet_model::text::clip;
use privet_model::{Address, Embedding, Fingerprint, PageId, PrivacyRule};
use privet_store::TextWanted;

use super::{LONGEST_TEXT, Matter, Review};
use crate::Result;
use crate::rules::{Cause, Judgement, Rules};

/// A judgement, with the sites, words and own topics behind it.
pub(super) struct Grounds {
    pub judgement: Judgement,
    pub rules: Vec<PrivacyRule>,
    /// It is a query, and the words of one of its results were judged with it.
    has_result: bool,
}

impl Review {
    pub(super) fn grounds(&self, matter: &Matter) -> Result<Grounds> {
        let (address, classifier) = (matter.address()?, self.encoder.classifier());
        let row = self.profile.store.page_id(Fingerprint::of(&address))?;
        self.backlog.classify_now(row.as_slice())?;
        let stored = row.map(|row| self.stored_grounds(row, classifier.as_deref())).transpose()?.flatten();
        let text = match matter {
            Matter::Page { text: Some(text), .. } => clip(text, LONGEST_TEXT),
            _ => "",
        };
        if let Some(stored) = stored.filter(|stored| text.is_empty() || stored.judgement.is_private()) {
            return Ok(stored);
        }
        let (classifier, rules) = (self.encoder.required()?, self.profile.rules());
        let title = address.search_terms().unwrap_or_else(|| text.into());
        let unread = PageText { address: &address, title: &title, text: "" };
        let classification = classifier.classify_pages(&[unread], Priority::Now)?.remove(0);
        Ok(Grounds {
            judgement: rules.screen(Some(&classifier)).judge(&address, &title, "", &classification),
            rules: rules_against(&rules, Some(&classifier), unread, Some(&classification.embedding)),
            has_result: false,
        })
    }

    pub(super) fn stored_grounds(&self, id: PageId, classifier: Option<&Classifier>) -> Result<Option<Grounds>> {
        let Some(judgement) = self.profile.pages().get(id).map(|page| page.judgement) else { return Ok(None) };
        let Some(page) = self.profile.store.pages(&[id], TextWanted::ALL)?.pop() else { return Ok(None) };
        let text = PageText { address: &Address::parse(&page.url)?, title: &page.title, text: &page.text };
        let rules = rules_against(&self.profile.rules(), classifier, text, page.embedding.as_ref());
        Ok(Some(Grounds { judgement, rules, has_result: page.is_query && !page.text.is_empty() }))
    }

    pub(super) fn sentence(&self, Grounds { judgement, rules, has_result }: &Grounds) -> String {
        let (tree, marks) = (self.profile.tree, &self.profile.rules().marks);
        match judgement.cause {
            Some(Cause::Mark(topic)) => {
                let opening = match (judgement.is_private(), has_result) {
                    (true, true) => "Its results seem to be about",
                    (true, false) => "It seems to be about",
                    (false, _) => "It might be about",
                };
                let (path, marked) = (tree[topic].path.replace('/', " › "), marks.source(topic).unwrap_or(topic));
                format!("{opening} {path}, and {} is private.", tree[marked].name)
            }
            Some(Cause::Rule) if !rules.is_empty() => rules.iter().map(rule_sentence).collect::<Vec<_>>().join(" "),
            Some(Cause::Rule | Cause::Pending) => "The language model has not read it yet.".into(),
            Some(Cause::Choice) => "You made it private.".into(),
            Some(Cause::PrivateVisits) => {
                "You opened it only in private ways, such as from a private search or during a pause.".into()
            }
            Some(Cause::DoubtfulVisits) => "You opened it only from searches that were or might be private.".into(),
            Some(Cause::UnknownLanguage) => "Privet’s language model does not know its language.".into(),
            Some(Cause::NoTopic) | None => "Nothing in its words or address is private.".into(),
        }
    }
}

fn rules_against(
    rules: &Rules,
    classifier: Option<&Classifier>,
    PageText { address, title, text }: PageText,
    embedding: Option<&Embedding>,
) -> Vec<PrivacyRule> {
    let mut found: Vec<_> =
        rules.secrets.withholder(classifier).rules_against(address, title, text, embedding).collect();
    found.sort();
    found.dedup();
    found
}

fn rule_sentence(rule: &PrivacyRule) -> String {
    match rule {
        PrivacyRule::Site(site) => format!("You made {site} private."),
        PrivacyRule::PersonalSite => "Its address looks like mail, banking or an intranet.".into(),
        PrivacyRule::Word(word) => format!("It has your private word “{word}”."),
        PrivacyRule::OwnTopic(name) | PrivacyRule::Mark(name) => {
            format!("It may be about your private topic “{name}”.")
        }
    }
}
