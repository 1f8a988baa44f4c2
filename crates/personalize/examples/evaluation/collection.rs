//! Queries whose real results are labelled with their meanings.

use std::collections::{BTreeMap, HashSet};
use std::path::Path;

use privet_classify::Classifier;
use privet_model::text::words;
use privet_model::{Address, Classification, SearchResult};
use privet_personalize::rerank::gist;

use crate::Result;
use crate::reader::read_all;

pub struct Collection(pub Vec<Query>);

pub struct Query {
    pub text: String,
    pub classification: Classification,
    /// In the engine's order.
    pub results: Vec<Hit>,
    /// For each meaning, its results.
    pub meanings: Vec<Vec<usize>>,
}

pub struct Hit {
    pub result: SearchResult,
    pub stems: HashSet<String>,
    pub gist: Classification,
    /// As a page once read. The query's words are cut out: only the subject connects them.
    pub page_text: String,
    pub as_page: Classification,
}

impl Collection {
    pub fn read(folder: &Path) -> Result<Self> {
        let table = |name: &str| -> Result<Vec<Vec<String>>> {
            let text = String::from_utf8_lossy(&std::fs::read(folder.join(name))?).into_owned();
            Ok(text.lines().skip(1).map(|line| line.split('\t').map(without_markup).collect()).collect())
        };
        let (results, labels) = (table("results.txt")?, table("STRel.txt")?);
        let (mut queries, mut texts) = (Vec::new(), Vec::new());
        for row in table("topics.txt")? {
            let [number, text] = &row[..] else { return Err("a line of topics.txt does not have two fields".into()) };
            let (text, prefix) = (text.replace('_', " "), format!("{number}."));
            let (mut ids, mut hits) = (Vec::new(), Vec::new());
            texts.push(text.clone());
            for row in results.iter().filter(|row| row[0].starts_with(&prefix)) {
                let [id, url, title, content] = &row[..] else { continue };
                let Ok(address) = Address::parse(url) else { continue };
                let page_text = Classifier::page_text(&cut(&text, title), &cut(&text, content));
                let result = SearchResult { address, title: title.clone(), content: content.clone() };
                texts.extend([gist(&text, &result), page_text.clone()]);
                ids.push(id);
                hits.push((result, stems_of(&format!("{title} {content}")), page_text));
            }
            let mut meanings = BTreeMap::<_, Vec<_>>::new();
            for (result, id) in ids.into_iter().enumerate() {
                let of_result = labels.iter().filter(|row| row.get(1) == Some(id));
                of_result.for_each(|row| meanings.entry(&row[0]).or_default().push(result));
            }
            queries.push((text, hits, meanings.into_values().collect()));
        }

        let mut classifications = read_all(&texts.iter().map(String::as_str).collect::<Vec<_>>())?.into_iter();
        let mut next = || classifications.next().unwrap_or_default();
        let query = |(text, hits, meanings): (_, Vec<_>, _)| {
            let classification = next();
            let hit = |(result, stems, page_text)| Hit { result, stems, page_text, gist: next(), as_page: next() };
            Query { text, classification, results: hits.into_iter().map(hit).collect(), meanings }
        };
        Ok(Self(queries.into_iter().map(query).collect()))
    }
}

impl Query {
    /// The perplexity of the results' labels: how many equally common meanings would be as confusing.
    pub fn effective_meanings(&self) -> f64 {
        let total: usize = self.meanings.iter().map(Vec::len).sum();
        let shares = self.meanings.iter().map(|results| results.len() as f64 / total as f64);
        shares.map(|share| -share * share.ln()).sum::<f64>().exp()
    }
}

pub fn stems_of(text: &str) -> HashSet<String> {
    words(text).map(|(_, word)| word.trim_end_matches('s').chars().take(6).collect()).collect()
}

fn cut(query: &str, text: &str) -> String {
    let unwanted: HashSet<_> = words(query).flat_map(|(_, word)| [format!("{word}s"), word]).collect();
    let places: Vec<_> = words(text).filter(|(_, word)| unwanted.contains(word)).map(|(place, _)| place).collect();
    let mut text = text.to_owned();
    places.into_iter().rev().for_each(|place| text.replace_range(place, ""));
    text
}

fn without_markup(field: &str) -> String {
    let marks =
        [("&amp;", "&"), ("&amp;", "&"), ("&quot;", "\""), ("&gt;", ">"), ("&lt;", "<"), ("<b>", ""), ("</b>", "")];
    marks.iter().fold(field.to_owned(), |text, (mark, plain)| text.replace(mark, plain))
}
