//! Evidence from the whole history: the subjects and the sites that the person reads.

use privet_model::{Embeddings, PageId, SiteKey};

use super::history::{KnownPage, LongTerm, Scope, Split};
use super::senses::Senses;
use super::signals::{Row, Signal, mean_of_largest, most_alike};
use crate::everyone::{Probe, Probes, Space, Usage, WeightedWords};

/// So many of its nearest pages are kept for each result, and so many are looked at closely for a whole search.
const KEPT: usize = 32;
const SHORTLIST: usize = 64;
/// The more pages are tried, the nearer one lies by chance. So a page's likeness is cut by this much for each factor
/// of e in the number of stronger pages, beyond the first few.
const CHANCE: f32 = 0.09;
const FEW_PAGES: f32 = 150.0;
/// What a page gains from its likeness to the query itself, of which only so much counts.
const QUERY: f32 = 0.08;
const MOST_QUERY: f32 = 0.3;
/// The uncommon words of a usual title.
const TITLE_WORDS: f32 = 5.0;
const SHARED_WORDS: f32 = 0.25;
/// Pages with more similarity than this lend each other support.
const KINDRED: f32 = 0.22;
const NEAREST_WEIGHTS: [f32; 3] = [0.5, 0.4, 0.1];
/// The likeness of the next pages is taken off the nearest ones' up to here. Beyond it, they show a deep interest.
const MOST_BACKDROP: f32 = 0.1;
/// A private page counts only from this likeness to some result, so that unrelated ones change nothing at all.
const PRIVATE_MATCH: f32 = 0.2;
/// A reason names a page only from this likeness.
pub(super) const ALIKE: f32 = 0.2;
/// Means and shares are taken as if the person had also read so many of everyone's pages.
const ASSUMED_PAGES: f32 = 100.0;

/// A page with its likeness to each result.
struct Match<'a> {
    page: &'a KnownPage,
    /// What is added to its weighted likenesses.
    offset: f32,
    best: f32,
}

/// The largest values so far, largest first.
#[derive(Clone, Default)]
struct Largest(Vec<f32>);

impl Largest {
    #[inline]
    fn offer(&mut self, value: f32) {
        if self.0.get(KEPT - 1).is_none_or(|&least| value > least) {
            self.insert(value);
        }
    }

    #[cold]
    fn insert(&mut self, value: f32) {
        self.0.truncate(KEPT - 1);
        self.0.insert(self.0.partition_point(|&kept| kept >= value), value);
    }

    /// Missing values count as 0.
    fn mean(&self, places: std::ops::Range<usize>) -> f32 {
        let count = places.len() as f32;
        places.filter_map(|place| self.0.get(place)).fold(0.0, |sum, value| sum + value) / count
    }
}

/// The one pass over the history.
pub(super) struct Comparison<'a> {
    largest: Split<Vec<Largest>>,
    taste: Vec<f32>,
    /// Best first.
    shortlist: Vec<Match<'a>>,
}

impl<'a> Comparison<'a> {
    pub fn new(long_term: &'a LongTerm, query: Option<&Probe>, results: &[Probe]) -> Self {
        let Split { open, private } = &long_term.pages;
        let (probes, mut likenesses) = (Probes::new(results), Vec::new());
        let compare = |page: &'a KnownPage, stronger: usize, likenesses: &mut Vec<f32>| {
            let to_query = query.map_or(0.0, |query| QUERY * query.likeness(&page.embedding).min(MOST_QUERY));
            let offset = page.weight() * to_query - CHANCE * (stronger as f32 / FEW_PAGES).ln_1p();
            probes.likenesses(&page.embedding, likenesses);
            Match { page, offset, best: page.weight() * likenesses.iter().copied().fold(0.0, f32::max) + offset }
        };
        let offer = |largest: &mut [Largest], found: &Match, likenesses: &[f32]| {
            let weight = found.page.weight();
            largest.iter_mut().zip(likenesses).for_each(|(kept, value)| kept.offer(weight * value + found.offset));
        };

        let (mut largest, mut taste) = (vec![Largest::default(); results.len()], vec![0.0; results.len()]);
        let total = open.iter().fold(ASSUMED_PAGES, |sum, page| sum + page.strength);
        let mut matches: Split<Vec<Match>> = Split::default();
        for (stronger, page) in open.iter().enumerate() {
            let found = compare(page, stronger, &mut likenesses);
            let share = page.strength / total;
            taste.iter_mut().zip(&likenesses).for_each(|(taste, value)| *taste += share * value);
            offer(&mut largest, &found, &likenesses);
            matches.open.push(found);
        }
        let mut largest = Split { private: largest.clone(), open: largest };
        for (stronger, page) in private.iter().enumerate() {
            let stronger = stronger + open.partition_point(|other| other.strength > page.strength);
            let found = compare(page, stronger, &mut likenesses);
            if found.best > PRIVATE_MATCH {
                offer(&mut largest.private, &found, &likenesses);
                matches.private.push(found);
            }
        }
        let mut shortlist: Vec<_> = best(matches.open).into_iter().chain(best(matches.private)).collect();
        shortlist.sort_by(|a, b| b.best.total_cmp(&a.best));
        Self { largest, taste, shortlist }
    }

    /// The pages whose words [`Self::note_meanings`] needs.
    pub fn shortlist(&self) -> Vec<PageId> {
        self.shortlist.iter().map(|found| found.page.id).collect()
    }

    /// Greatest where the nearest pages are titles, and towards 0 for long ones. `words` are the shortlist's.
    pub fn brevity(&self, scope: Scope, words: &[WeightedWords]) -> f32 {
        // A page with no uncommon word, such as "Home", names no subject.
        let of_page = |count| if count == 0 { 0.0 } else { (1.0 + count as f32 / TITLE_WORDS).recip() };
        let seen = self.shortlist.iter().zip(words).filter(|(found, _)| scope.sees(found.page));
        seen.zip(NEAREST_WEIGHTS).map(|((_, words), weight)| weight * of_page(words.count())).sum()
    }

    pub fn note_taste(&self, scope: Scope, rows: &mut [Row]) {
        let largest = if scope == Scope::Whole { &self.largest.private } else { &self.largest.open };
        for ((row, largest), taste) in rows.iter_mut().zip(largest).zip(&self.taste) {
            row[Signal::Taste] = *taste;
            row[Signal::Breadth] = largest.mean(0..20);
            row[Signal::Nearest] = largest.mean(0..3) - largest.mean(10..KEPT).min(MOST_BACKDROP);
        }
    }

    /// Half of what a page says is what its kindred pages say: one page may match by accident where an interest does not.
    pub fn note_meanings(&self, scope: Scope, space: &Space, senses: &Senses, words: &PairedWords, rows: &mut [Row]) {
        let seen = self.shortlist.iter().zip(words.pages).filter(|(found, _)| scope.sees(found.page)).take(SHORTLIST);
        let (mut pages, mut likenesses, mut shared) = (Vec::new(), Vec::new(), Vec::new());
        for (found, page_words) in seen {
            let by_words: Vec<_> = words.results.iter().map(|result| result.likeness(page_words)).collect();
            let each = senses.blended.iter().zip(senses.spread(&by_words)).zip(&senses.lengths);
            let likeness = |((result, by_words), length): ((&Probe, f32), &f32)| {
                found.page.weight() * (result.likeness(&found.page.embedding) + SHARED_WORDS * by_words / length)
            };
            likenesses.push(each.map(likeness).collect::<Vec<_>>());
            shared.push(by_words);
            pages.push(found);
        }
        let least = KINDRED + space.usual_similarity();
        let (others, mut cosines) = (Embeddings::from_iter(pages.iter().map(|it| &it.page.embedding)), Vec::new());
        let supported = |(found, own): (&&Match, &Vec<f32>)| {
            others.similarities(&found.page.embedding, &mut cosines);
            let (mut lent, mut total) = (vec![0.0; own.len()], f32::MIN_POSITIVE);
            for ((other, theirs), cosine) in pages.iter().zip(&likenesses).zip(&cosines) {
                let kinship = (cosine - least).max(0.0);
                lent.iter_mut().zip(theirs).for_each(|(lent, value)| *lent += kinship * (value + other.offset));
                total += kinship;
            }
            own.iter().zip(lent).map(|(own, lent)| (own + found.offset).midpoint(lent / total)).collect::<Vec<_>>()
        };
        let supported: Vec<_> = pages.iter().zip(&likenesses).map(supported).collect();
        let kindred = |at: usize| mean_of_largest(supported.iter().map(|page| page[at]), &NEAREST_WEIGHTS);
        let kindred = senses.spread(&(0..senses.blended.len()).map(kindred).collect::<Vec<_>>());
        for (at, (row, kindred)) in rows.iter_mut().zip(kindred).enumerate() {
            row[Signal::Kindred] = kindred;
            let by_words = pages.iter().zip(&shared).map(|(found, shared)| found.page.weight() * shared[at]);
            row[Signal::SharedWords] = mean_of_largest(by_words, &[1.0; 3]);
            row.nearest = most_alike(pages.iter().zip(&likenesses).map(|(found, own)| (own[at], found.page.id)), ALIKE);
        }
    }

    /// Without words or neighbours.
    pub fn note_nearest(&self, results: &[Probe], rows: &mut [Row]) {
        for (row, result) in rows.iter_mut().zip(results) {
            let open = self.shortlist.iter().map(|found| found.page).filter(|page| !page.private);
            row.nearest = most_alike(open.map(|page| (result.likeness(&page.embedding), page.id)), ALIKE);
        }
    }
}

pub(super) struct PairedWords<'a> {
    pub results: &'a [WeightedWords],
    /// Of the shortlist.
    pub pages: &'a [WeightedWords],
}

fn best(mut matches: Vec<Match>) -> Vec<Match> {
    if matches.len() > SHORTLIST {
        matches.select_nth_unstable_by(SHORTLIST, |a, b| b.best.total_cmp(&a.best));
        matches.truncate(SHORTLIST);
    }
    matches
}

/// `opened` is the strength of the result itself, which does not make its site one that the person reads.
pub(super) fn note_site(scope: Scope, usage: &Usage, long_term: &LongTerm, site: SiteKey, opened: f32, row: &mut Row) {
    let against_everyone = |own: Option<&Split<f32>>, share: f32| {
        let others = own.map_or(0.0, |own| own.seen(scope) - opened).max(0.0);
        (others / (share * (long_term.strength + ASSUMED_PAGES))).ln_1p()
    };
    row[Signal::Host] = against_everyone(long_term.hosts.get(&site.host), usage.host_share(site.host));
    row[Signal::Domain] = against_everyone(long_term.domains.get(&site.domain), usage.domain_share(site.domain));
}
