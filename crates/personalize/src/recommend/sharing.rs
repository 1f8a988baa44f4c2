//! Makes a share. Visits that are not to be shared are removed before anything is cut or counted.

use std::collections::BTreeMap;

use jiff::tz::TimeZone;
use privet_model::text::{clip, tidy};
use privet_model::{Address, Tree};

use super::catalog::area;
use super::chain::{Chain, Recency};
use super::sessions::Sessions;
use super::share::{
    LARGEST_NUMBER, LONGEST_ADDRESS, LONGEST_TITLE, MOST_PAGES, MOST_TOPICS, MOST_TRANSITIONS, SharedSite, Transition,
};
use super::{History, Node, Pattern, Share, SharedPage, Step, VisitedPage};

#[derive(Clone, Default)]
struct Sums {
    visits: f32,
    weight: f32,
    interest: f32,
    measured: f32,
    ticks: f32,
    scrolls: f32,
}

impl Share {
    /// `history` holds the public visits to the sites that were opted in, and no others.
    pub fn of(tree: &Tree, history: &History) -> Self {
        let History { pages, steps } = chosen(history);
        let Some(latest) = steps.last().map(|step| step.time) else { return Self::default() };
        let recency = Recency::until(latest);
        let areas: Vec<_> = pages.iter().map(|page| area(tree, page.topic?)).collect();
        let site = |page: Node| pages[page.index()].address.site();

        let (mut sessions, mut chain) = (Sessions::default(), Chain::default());
        let mut sums = vec![Sums::default(); pages.len()];
        let mut clickstreams: BTreeMap<&str, BTreeMap<u32, (Vec<Node>, f32)>> = BTreeMap::new();
        for step in &steps {
            let (arrival, weight) = (sessions.advance(step), recency.weight(step.time));
            chain.learn(&arrival, weight, |page| areas[page.index()]);
            sums[step.page.index()].add(step, weight);
            let of_site = clickstreams.entry(site(step.page)).or_default();
            let (clickstream, _) = of_site.entry(arrival.session).or_insert((Vec::new(), weight));
            // A link opened from an earlier tab means that the reader went back there, which no visit records.
            let revisited = arrival.from.filter(|&from| site(from) == site(step.page));
            clickstream.extend(revisited.filter(|from| clickstream.last() != Some(from)));
            clickstream.push(step.page);
        }

        let mut shared = pages.iter().zip(&sums).map(|(page, sums)| sums.of(tree, page)).peekable();
        let sites = clickstreams.into_iter().map(|(host, sessions)| SharedSite {
            host: host.into(),
            pattern: Pattern::dominant(sessions.values().map(|(pages, weight)| (pages.as_slice(), *weight))),
            pages: std::iter::from_fn(|| shared.next_if(|page| page.url.site() == host)).collect(),
        });
        let day = Some(latest.to_zoned_datetime(TimeZone::UTC).date());
        Self { day, sites: sites.collect(), transitions: transitions(&chain) }
    }
}

/// The most visited pages that may be shared, numbered by site and address, with the visits to them alone.
fn chosen(history: &History) -> History {
    let shareable = |address: &Address| address.is_web() && address.search_terms().is_none();
    let addresses: Vec<_> = history
        .pages
        .iter()
        .map(|page| shareable(&page.address).then(|| page.address.without_secrets()))
        .map(|address| address.filter(|address| address.as_str().len() <= LONGEST_ADDRESS))
        .collect();
    let keys: Vec<_> = addresses.iter().map(|address| address.as_ref().map(|a| (a.site(), a.key()))).collect();

    let steps = || history.steps.iter().filter_map(|step| Some((step, keys[step.page.index()].as_ref()?)));
    let recency = steps().next_back().map(|(latest, _)| Recency::until(latest.time));
    let mut weights = BTreeMap::new();
    for (step, key) in steps() {
        weights.entry(key).or_insert((step.page, 0.0)).1 += recency.map_or(1.0, |recency| recency.weight(step.time));
    }
    let mut kept: Vec<_> = weights.into_iter().collect();
    kept.sort_by(|(_, a), (_, b)| f32::total_cmp(&b.1, &a.1));
    kept.truncate(MOST_PAGES);
    kept.sort_by_key(|(key, _)| *key);

    let place = |key| kept.binary_search_by_key(&key, |(key, _)| *key).ok().map(Node::at);
    let nodes: Vec<_> = keys.iter().map(|key| place(key.as_ref()?)).collect();
    let page = |first: Node| {
        Some(VisitedPage { address: addresses[first.index()].clone()?, ..history.pages[first.index()].clone() })
    };
    let step = |step: &Step| {
        let referrer = step.referrer.and_then(|referrer| nodes[referrer.index()]);
        Some(Step { page: nodes[step.page.index()]?, referrer, ..*step })
    };
    let mut steps: Vec<_> = history.steps.iter().filter_map(step).collect();
    // The store orders visits of one instant by row number, on which private visits have a bearing.
    steps.sort_by_key(|step| (step.time, step.page));
    History { pages: kept.iter().filter_map(|(_, (first, _))| page(*first)).collect(), steps }
}

/// The most frequent ones, in the order of their pages.
fn transitions(chain: &Chain) -> Vec<Transition> {
    let mut all: Vec<_> = chain
        .counts()
        .filter(|(state, ..)| state.over.is_shared())
        .map(|(state, next, weight)| (state, next, rounded(weight)))
        .filter(|(_, _, weight)| *weight > 0.0)
        .collect();
    all.sort_by(|a, b| b.2.total_cmp(&a.2).then((a.0, a.1).cmp(&(b.0, b.1))));
    all.truncate(MOST_TRANSITIONS);
    all.sort_by_key(|&(state, next, _)| (state, next));
    all.into_iter().map(|(state, next, weight)| Transition(state.over, state.pages().to_vec(), next, weight)).collect()
}

fn rounded(number: f32) -> f32 {
    ((number * 100.0).round() / 100.0).min(LARGEST_NUMBER)
}

impl Sums {
    fn add(&mut self, step: &Step, weight: f32) {
        self.visits += 1.0;
        self.weight += weight;
        self.interest += step.interest;
        if let Some(engagement) = step.engagement {
            self.measured += 1.0;
            self.ticks += engagement.ticks as f32;
            self.scrolls += engagement.scrolls as f32;
        }
    }

    fn of(&self, tree: &Tree, page: &VisitedPage) -> SharedPage {
        let mean = |sum: f32| rounded(sum / self.measured);
        // A page with no title of its own is often given its address, secrets and all.
        let title = if page.title.contains(page.address.site()) && page.title.contains('/') { "" } else { &page.title };
        SharedPage {
            url: page.address.clone(),
            title: clip(&tidy(title), LONGEST_TITLE).into(),
            topic: page.topic.map(|topic| tree[topic].key.clone()),
            suspects: page.suspects.iter().take(MOST_TOPICS).map(|&topic| tree[topic].key.clone()).collect(),
            weight: rounded(self.weight),
            interest: rounded(self.interest / self.visits).clamp(0.0, 1.0),
            reading: (self.measured > 0.0).then(|| (mean(self.ticks), mean(self.scrolls))),
        }
    }
}
