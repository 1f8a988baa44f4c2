//! Fits the decision to personalize. No collection says which queries are ambiguous, so the source stands in for a
//! label: AMBIENT's queries and single words are, and what people typed into big engines mostly is not.

use privet_model::SearchResult;
use privet_personalize::ambiguity::{Ambiguity, Cues, RESULTS_JUDGED, Weights};
use privet_personalize::everyone::Usage;
use privet_personalize::rerank::model::logistic;

use crate::data::{Ambiguous, Data, Link, Listed};
use crate::fold_of;

const STEPS: usize = 10_000;
const RATE: f32 = 1.0;
const SHRINKAGE: f32 = 1e-4;

pub struct Source {
    pub name: &'static str,
    is_ambiguous: bool,
    /// Of all its queries together. Taking an ambiguous query for a clear one loses the whole gain, while the
    /// opposite costs two requests.
    weight: f32,
    pub queries: Vec<Query>,
}

pub struct Query {
    pub fold: usize,
    text: String,
    results: Vec<SearchResult>,
}

impl Query {
    fn new<'a>(group: usize, text: &str, results: impl IntoIterator<Item = &'a Link>) -> Self {
        let results = results.into_iter().take(RESULTS_JUDGED).map(Link::result).collect();
        Self { fold: fold_of(group), text: text.into(), results }
    }

    pub fn judged(&self, usage: &Usage, weights: &Weights) -> Ambiguity {
        Ambiguity::under(usage, weights, &self.text, &self.results.iter().collect::<Vec<_>>())
    }
}

pub fn sources(data: &Data) -> Vec<Source> {
    fn listed<'a>(groups: impl Iterator<Item = &'a [Listed]>) -> Vec<Query> {
        let of_group = |(group, searches): (usize, &'a [Listed])| {
            searches.iter().map(move |search| Query::new(group, &search.query, &search.results))
        };
        groups.enumerate().flat_map(of_group).collect()
    }
    let senses = || data.senses.iter().enumerate();
    let source = |name, is_ambiguous, weight, queries| Source { name, is_ambiguous, weight, queries };
    vec![
        source("AMBIENT", true, 0.3, senses().map(|(at, each)| Query::new(at, &each.query, &each.results)).collect()),
        source("AMBIENT, with six results on one meaning", true, 0.3, senses().map(lopsided).collect()),
        source("Readers' single words", true, 0.1, listed(data.readers.iter().map(|reader| &*reader.searches))),
        source("Everyday queries", false, 0.25, listed(data.lists.chunks(1))),
        source("Questions", false, 0.05, listed(data.judged.chunks(1))),
        source("Queries of real sessions", false, 0.05, listed(data.sessions.iter().map(|session| &*session.searches))),
    ]
}

/// Today's engines give the commonest meaning more of the first page than AMBIENT's did.
fn lopsided((group, asked): (usize, &Ambiguous)) -> Query {
    let commonest = asked.meanings.iter().max_by_key(|meaning| meaning.len()).map_or(&[][..], Vec::as_slice);
    let others = (0..asked.results.len()).filter(|place| !commonest.contains(place));
    Query::new(group, &asked.query, commonest.iter().copied().take(6).chain(others).map(|place| &asked.results[place]))
}

/// Each query is read under the statistics that left its own fold out, as a new query would be.
pub fn fit(sources: &[Source], usages: &[Usage], held_out: Option<usize>) -> Weights {
    let mut examples = Vec::new();
    for source in sources {
        let queries = source.queries.iter().filter(|query| Some(query.fold) != held_out);
        let weight = source.weight / queries.clone().count() as f32;
        let cues = queries.map(|query| query.judged(&usages[query.fold], &Weights::default()).cues);
        examples.extend(cues.map(|cues| (cues, f32::from(source.is_ambiguous), weight)));
    }
    let mut weights = Weights::default();
    for _ in 0..STEPS {
        let (mut cues, mut bias) =
            (weights.cues.to_array().map(|weight| weight * (1.0 - RATE * SHRINKAGE)), weights.bias);
        for (example, label, weight) in &examples {
            let step = RATE * weight * (label - logistic(weights.log_odds(example)));
            cues.iter_mut().zip(example.to_array()).for_each(|(weight, cue)| *weight += step * cue);
            bias += step;
        }
        weights = Weights { bias, cues: Cues::from_array(cues) };
    }
    weights
}
