//! The one answer to "is it private?": [`Rules::judge`] gives the standing of a page, a query or a passage, and its cause.

use privet_classify::Classifier;
use privet_model::{Address, Classification, Fingerprint, Scored, SiteKey, Standing, TopicId};
use privet_store::Judge;

use super::Rules;
use super::exceptions::Excepted;
use super::secrets::Withholder;

/// All that a standing depends on, besides the rules.
#[derive(Debug, Clone, Copy, Default)]
pub struct Subject<'a> {
    /// Names it in the user's choices.
    pub fingerprint: Option<Fingerprint>,
    pub site: Option<SiteKey>,
    pub topics: &'a [Scored],
    pub suspects: &'a [TopicId],
    pub doubts: &'a [TopicId],
    /// By its site, a word or one of the user's own topics.
    pub is_withheld: bool,
    pub has_private_visits_only: bool,
    /// Apart from private ones, it has only clicks from doubtful searches.
    pub has_doubtful_visits_only: bool,
    pub is_pending: bool,
    pub is_foreign: bool,
}

/// Why something is not public.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Cause {
    /// The user made this very page private.
    Choice,
    /// Its site, a word or one of the user's own topics.
    Rule,
    /// It belongs to this topic, which a mark covers: probably if it is private, and perhaps if it is doubtful.
    Mark(TopicId),
    PrivateVisits,
    DoubtfulVisits,
    /// It waits for the classifier.
    Pending,
    UnknownLanguage,
    NoTopic,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Judgement {
    pub standing: Standing,
    pub cause: Option<Cause>,
}

impl Judgement {
    pub fn is_private(self) -> bool {
        self.standing == Standing::Private
    }

    /// The marked topic that makes it private.
    pub fn private_for(&self) -> Option<TopicId> {
        match self.cause {
            Some(Cause::Mark(topic)) if self.is_private() => Some(topic),
            _ => None,
        }
    }

    /// It may be shown. What waits for the classifier may yet turn out to be.
    pub fn is_cleared(self) -> bool {
        !self.is_private() && self.cause != Some(Cause::Pending)
    }

    /// Stricter, for all that leaves: it is not even doubtful.
    pub fn is_cleared_to_send(self) -> bool {
        matches!(self.standing, Standing::Public | Standing::Unplaced)
    }
}

impl Rules {
    pub fn judge(&self, subject: &Subject) -> Judgement {
        let is_chosen = subject.fingerprint.is_some_and(|page| self.private_pages.contains(&page));
        let corrected = subject.fingerprint.and_then(|page| self.corrections.get(&page)).map(|scored| scored.topic);
        let excepted = self.secrets.exceptions.of(subject.fingerprint, subject.site);
        let is_marked = |topic: &TopicId| self.marks.covers(*topic) && !self.is_overruled(excepted, *topic);
        let best = subject.topics.first().map(|best| best.topic);
        let marked = best.into_iter().chain(subject.suspects.iter().copied()).find(is_marked);
        let (standing, cause) = match marked.or(corrected.filter(|&topic| self.marks.covers(topic))) {
            _ if is_chosen => (Standing::Private, Cause::Choice),
            _ if subject.is_withheld => (Standing::Private, Cause::Rule),
            Some(topic) => (Standing::Private, Cause::Mark(topic)),
            None if subject.has_private_visits_only => (Standing::Private, Cause::PrivateVisits),
            None if subject.is_pending => (Standing::Doubtful, Cause::Pending),
            None if subject.is_foreign && !excepted.is_any() => (Standing::Doubtful, Cause::UnknownLanguage),
            None if let Some(topic) = subject.doubts.iter().copied().find(is_marked) => {
                (Standing::Doubtful, Cause::Mark(topic))
            }
            None if subject.has_doubtful_visits_only => (Standing::Doubtful, Cause::DoubtfulVisits),
            None if subject.topics.iter().all(|it| self.marks.covers(it.topic)) => (Standing::Unplaced, Cause::NoTopic),
            None => return Judgement { standing: Standing::Public, cause: None },
        };
        Judgement { standing, cause: Some(cause) }
    }

    fn is_overruled(&self, excepted: Excepted, topic: TopicId) -> bool {
        let mark = self.marks.source(topic).and_then(|marked| self.mark_rules.get(&marked));
        mark.is_some_and(|mark| excepted.rules().any(|rule| rule == mark))
    }

    /// A query's classification without what the user's "This isn't private" has overruled.
    pub fn as_answered(&self, query: &str, classification: &Classification) -> Classification {
        let excepted = self.secrets.exceptions.of(Some(Fingerprint::of(&Address::of_search(query))), None);
        let (mut answered, stands) = (classification.clone(), |topic: &TopicId| !self.is_overruled(excepted, *topic));
        answered.topics.retain(|scored| stands(&scored.topic));
        answered.suspects.retain(stands);
        answered.doubts.retain(stands);
        answered.foreign &= !excepted.is_any();
        answered
    }

    /// For texts that are not in the catalog.
    pub fn screen(&self, classifier: Option<&Classifier>) -> Screen<'_> {
        Screen { rules: self, withholder: self.secrets.withholder(classifier) }
    }
}

/// The rules, ready to judge texts as they come.
pub struct Screen<'a> {
    rules: &'a Rules,
    withholder: Withholder<'a>,
}

impl Screen<'_> {
    pub fn judge(&self, address: &Address, title: &str, text: &str, classification: &Classification) -> Judgement {
        let Rules { private_pages, corrections, secrets, .. } = self.rules;
        let has_choices = !(private_pages.is_empty() && corrections.is_empty() && secrets.exceptions.is_empty());
        self.rules.judge(&Subject {
            fingerprint: has_choices.then(|| Fingerprint::of(address)),
            site: has_choices.then(|| SiteKey::of(address.site())),
            topics: &classification.topics,
            suspects: &classification.suspects,
            doubts: &classification.doubts,
            is_withheld: self.withholder.withholds(address, title, text, Some(&classification.embedding)),
            is_foreign: classification.foreign,
            ..Subject::default()
        })
    }

    /// Before the text is classified: whether a site, a word or an own topic may make it private.
    pub fn may_withhold(&self, address: &Address, text: &str) -> bool {
        self.withholder.withholds(address, "", text, None)
    }
}

#[cfg(test)]
mod tests {
    use privet_model::{Choice, Tree};

    use super::*;

    #[test]
    fn each_standing_has_its_cause() {
        let tree = Tree::builtin();
        let [health, arts] = ["Health", "Arts"].map(|path| tree.find(path).unwrap());
        let choice = Choice::PrivatePage { page: Fingerprint(1), private: true };
        let rules = Rules::new([(choice.subject(), choice)].into(), tree);
        let public = Subject { topics: &[Scored { topic: arts, score: 1.0 }], ..Subject::default() };
        for (subject, is_private, cause) in [
            (public, false, None),
            (Subject { fingerprint: Some(Fingerprint(1)), ..public }, true, Some(Cause::Choice)),
            (Subject { is_withheld: true, is_pending: true, ..public }, true, Some(Cause::Rule)),
            (Subject { suspects: &[arts, health], ..public }, true, Some(Cause::Mark(health))),
            (Subject { has_private_visits_only: true, ..public }, true, Some(Cause::PrivateVisits)),
            (Subject { is_pending: true, ..public }, false, Some(Cause::Pending)),
            (Subject { is_foreign: true, ..public }, false, Some(Cause::UnknownLanguage)),
            (Subject { doubts: &[health], ..public }, false, Some(Cause::Mark(health))),
            (Subject::default(), false, Some(Cause::NoTopic)),
        ] {
            let judgement = rules.judge(&subject);
            assert_eq!((judgement.is_private(), judgement.cause), (is_private, cause), "{subject:?}");
            assert_eq!(judgement.is_cleared_to_send(), matches!(cause, None | Some(Cause::NoTopic)), "{subject:?}");
        }
    }
}
