//! Counts what everyone reads: posts, shared links and engines' results.

use std::collections::{BTreeMap, HashSet};

use privet_model::Site;
use privet_model::text::clip;
use privet_personalize::everyone::{Space, stems};
use privet_personalize::rerank::gist;

use crate::data::{Data, Link, Listed};
use crate::encoder::Encoder;
use crate::fold_of;

/// A word or a site that fewer texts have is not listed, so no single page can be told from the lists.
const FEWEST_FOR_WORD: usize = 10;
const FEWEST_FOR_SITE: usize = 5;
/// There are far fewer results than posts, and they are what is ranked.
const RESULTS_WEIGHT: usize = 3;

/// Without the people and the queries of the fold that is held out.
pub struct Everyone<'a> {
    data: &'a Data,
    read: Vec<&'a Link>,
    shared: Vec<&'a Link>,
    /// Each with its query.
    results: Vec<(&'a str, &'a Link)>,
}

impl<'a> Everyone<'a> {
    pub fn without(data: &'a Data, fold: Option<usize>) -> Self {
        fn kept<T>(groups: &[T], fold: Option<usize>) -> impl Iterator<Item = &T> {
            groups.iter().enumerate().filter(move |(number, _)| Some(fold_of(*number)) != fold).map(|(_, group)| group)
        }
        let of_search = |search: &'a Listed| (&*search.query, &search.results);
        let searches = kept(&data.sessions, fold).flat_map(|session| &session.searches).chain(kept(&data.lists, fold));
        let lists = searches.map(of_search).chain(kept(&data.senses, fold).map(|each| (&*each.query, &each.results)));
        let readers = || kept(&data.readers, fold);
        Self {
            data,
            read: readers().flat_map(|reader| &reader.history).collect(),
            shared: readers().flat_map(|reader| &reader.searches).flat_map(|search| &search.results).collect(),
            results: lists
                .flat_map(|(query, results)| results.iter().take(40).map(move |link| (query, link)))
                .collect(),
        }
    }

    pub fn words(&self) -> String {
        let once = self.data.posts.iter().chain(&self.data.background).chain(self.read.iter().copied());
        let results = self.results.iter().map(|&(query, link)| (query, link, RESULTS_WEIGHT));
        let (mut counts, mut total) = (BTreeMap::<_, (usize, usize)>::new(), 0);
        for (query, link, weight) in once.map(|link| ("", link, 1)).chain(results) {
            let text = format!("{} {}", link.title, clip(&link.content, 300));
            let mut words: HashSet<_> = stems(&text).collect();
            stems(query).for_each(|word| _ = words.remove(&word));
            for word in words {
                let (texts, weighted) = counts.entry(word).or_default();
                (*texts, *weighted) = (*texts + 1, *weighted + weight);
            }
            total += weight;
        }
        let listed = counts.iter().filter(|(_, (texts, _))| *texts >= FEWEST_FOR_WORD);
        listed.map(|(word, (_, weighted))| format!("{word} {}\n", weighted * 1_000_000 / total)).collect()
    }

    pub fn sites(&self) -> String {
        let results = self.results.iter().map(|(_, link)| *link);
        let links: Vec<_> = self.data.background.iter().chain(self.shared.iter().copied()).chain(results).collect();
        let mut counts = BTreeMap::<String, [usize; 2]>::new();
        for address in links.iter().map(|link| link.address()) {
            counts.entry(address.site().into()).or_default()[0] += 1;
            counts.entry(Site::registrable(address.site()).into()).or_default()[1] += 1;
        }
        let share = |count: usize| count * 1_000_000 / links.len();
        let listed =
            counts.iter().filter(|(site, [host, domain])| !site.is_empty() && *host.max(domain) >= FEWEST_FOR_SITE);
        listed.map(|(site, &[host, domain])| format!("{site} {} {}\n", share(host), share(domain))).collect()
    }

    pub fn space(&self, encoder: &Encoder) -> Space {
        let posts = self.data.posts.iter().step_by(20);
        let pages = posts.chain(self.data.background.iter().step_by(2)).chain(self.read.iter().copied().step_by(5));
        let results = self.results.iter().map(|(query, link)| gist(query, &link.result()));
        Space::fit(&encoder.all(pages.map(|link| link.title.clone()).chain(results)))
    }
}
