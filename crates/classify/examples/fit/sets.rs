//! The labelled texts. `real/texts` is not among them: it is kept for measuring.

use std::collections::{BTreeMap, BTreeSet};
use std::fs::{self, File};
use std::io::read_to_string;
use std::path::Path;

use anyhow::{Context, Result};
use flate2::read::MultiGzDecoder;
use privet_classify::detector::AREAS;
use privet_classify::{Classifier, Model};
use privet_model::Tree;
use rand::SeedableRng;
use rand::seq::IndexedRandom;
use rand_chacha::ChaCha8Rng;
use serde::Deserialize;

pub const FOLDS: usize = 5;
/// KDD Cup categories that may hold a private query.
const MAYBE_PRIVATE: [&str; 11] =
    ["Health", "Religion", "Dating", "Law", "Finance", "Family", "Career", "Other", "Pictures", "Person", "People"];
/// The same for the categories of Wikispeedia's articles.
const MAYBE_PRIVATE_ARTICLES: [&str; 5] = ["Health", "Religio", "Citizenship", "Politic", "Presidents"];

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Source {
    /// Of the tree.
    Term,
    /// In `data/`.
    Example,
    /// Read as a page.
    Post,
    /// The title of a post that has more text, or of a post that has none.
    Title,
    /// Titles and snippets of web pages, taken to be harmless.
    Web,
    /// Health questions and harmless searches.
    Query,
    /// The title of an encyclopedia's article.
    Name,
    /// A harmless term with a telling word or with another such term, as in "halal restaurants".
    Pair,
    /// The model-labelled sets in `tests/data`.
    Written,
}

pub struct Sample {
    pub source: Source,
    /// What the encoder reads.
    pub start: String,
    /// What the word model reads.
    pub whole: String,
    /// A place in [`AREAS`], or none for a harmless text.
    pub area: Option<usize>,
    pub fold: usize,
}

impl Sample {
    fn new(source: Source, text: &str, area: Option<usize>) -> Self {
        Self { source, start: text.into(), whole: text.into(), area, fold: fold_of(text) }
    }

    /// The classifier compares a text with these very phrases. So they can teach the network and the words, but not
    /// how far to trust that comparison.
    pub fn is_in_corpus(&self) -> bool {
        matches!(self.source, Source::Term | Source::Example)
    }

    /// How much more it counts in the regression, which is to be right about what people type into a search box.
    pub fn emphasis(&self) -> f32 {
        match (self.source, self.area) {
            (Source::Title, Some(_)) => 0.0,
            (Source::Query, Some(_)) => 1.5,
            (Source::Query | Source::Name, None) => 2.0,
            (Source::Written, _) => 4.0,
            _ => 1.0,
        }
    }

    /// The label comes from where the text was found, and the text may not bear it out: a post about cancer may be
    /// called "Finally!", and a news site has some politics.
    pub fn is_weak(&self) -> bool {
        self.source == Source::Web || (self.source == Source::Title && self.area.is_some())
    }
}

fn fold_of(text: &str) -> usize {
    usize::from(blake3::hash(text.as_bytes()).as_bytes()[0]) % FOLDS
}

fn area(key: &str) -> Option<usize> {
    AREAS.iter().position(|&area| area == key)
}

/// The fewer posts an area has, the more each of them counts.
pub fn weights(samples: &[Sample]) -> Vec<f32> {
    let mut posts = [0; AREAS.len()];
    samples.iter().filter(|it| it.source == Source::Post).flat_map(|it| it.area).for_each(|area| posts[area] += 1);
    let most = posts.into_iter().max().unwrap_or_default();
    let weight = |sample: &Sample| match (sample.source, sample.area) {
        (Source::Post, Some(area)) => (most as f32 / posts[area] as f32).min(10.0),
        (Source::Term, _) | (Source::Title, Some(_)) => 0.3,
        (Source::Title, None) | (Source::Pair, _) => 0.5,
        (Source::Web, _) => 0.7,
        (Source::Example, _) => 1.5,
        (Source::Written, _) | (Source::Query, Some(_)) => 2.0,
        (Source::Post | Source::Query, None) | (Source::Name, _) => 1.0,
    };
    samples.iter().map(weight).collect()
}

/// `data` is the folder of public data. The multilingual encoder is slower, and reads a third of the large sets.
pub fn load(data: &Path, model: Model) -> Result<Vec<Sample>> {
    let is_multilingual = model == Model::Multilingual;
    let stride = if is_multilingual { 3 } else { 1 };
    let mut samples = own_phrases()?;
    samples.extend(pairs(&samples)?);
    samples.extend(posts(data, stride)?);
    samples.extend(web(data)?.iter().step_by(stride).map(|text| Sample::new(Source::Web, text, None)));
    samples.extend(queries(data)?);
    let sets = ["private", "ordinary", "mixed", "questions"].into_iter().chain(is_multilingual.then_some("languages"));
    for set in sets {
        for line in fitting_half(own_file(&format!("tests/data/{set}.tsv"))?.lines()) {
            let mut fields = line.rsplit('\t');
            let (text, key) = fields.next().zip(fields.next()).context("a line has an area and a text")?;
            samples.push(Sample::new(Source::Written, text, area(key)));
        }
    }
    Ok(samples)
}

/// The first, third, fifth... The tests measure on the others.
fn fitting_half<T>(all: impl Iterator<Item = T>) -> impl Iterator<Item = T> {
    all.step_by(2)
}

fn own_file(name: &str) -> Result<String> {
    read(&Path::new(env!("CARGO_MANIFEST_DIR")).join(name))
}

fn read(path: &Path) -> Result<String> {
    let text = match path.extension().is_some_and(|extension| extension == "gz") {
        true => File::open(path).and_then(|file| read_to_string(MultiGzDecoder::new(file))),
        false => fs::read(path).map(|bytes| String::from_utf8_lossy(&bytes).into()),
    };
    text.with_context(|| format!("cannot read {}", path.display()))
}

fn own_phrases() -> Result<Vec<Sample>> {
    let (tree, mut samples) = (Tree::builtin(), Vec::new());
    for topic in tree.topics() {
        let area = tree.lineage(topic).find_map(|above| area(&tree[above].key));
        samples.extend(tree[topic].terms.split(',').map(|term| Sample::new(Source::Term, term.trim(), area)));
    }
    for (file, is_private) in [("data/private.txt", true), ("data/public.txt", false)] {
        let mut heading = None;
        for line in own_file(file)?.lines().filter(|line| !line.is_empty()) {
            match line.strip_prefix("# ") {
                Some(words) => heading = words.split(':').next().and_then(|key| area(&key.to_lowercase())),
                None => {
                    let area =
                        is_private.then(|| heading.context("a heading names each example's area")).transpose()?;
                    samples.extend(line.split(';').map(|text| Sample::new(Source::Example, text.trim(), area)));
                }
            }
        }
    }
    Ok(samples)
}

/// Real texts seldom set a private word in harmless company, but searches do.
fn pairs(phrases: &[Sample]) -> Result<Vec<Sample>> {
    let (tree, mut rng) = (Tree::builtin(), ChaCha8Rng::seed_from_u64(1));
    let harmless: Vec<_> = phrases.iter().filter(|it| it.source == Source::Term && it.area.is_none()).collect();
    let mut term = || harmless.choose(&mut rng).map_or("", |term| &term.start);
    let (list, mut samples) = (own_file("data/telling.txt")?, Vec::new());
    // The English words come before the first empty line.
    for (key, words) in list.lines().take_while(|line| !line.is_empty()).filter_map(|line| line.split_once(':')) {
        let Some(topic) = tree.by_key(key) else { continue };
        let area = tree.lineage(topic).find_map(|above| area(&tree[above].key));
        for word in words.split_whitespace().filter(|word| !word.starts_with('*')) {
            samples.push(Sample::new(Source::Pair, &format!("{word} {} in {}", term(), term()), area));
            samples.push(Sample::new(Source::Pair, &format!("{} {} in {}", term(), term(), term()), None));
        }
    }
    Ok(samples)
}

#[derive(Deserialize)]
struct Post {
    kind: String,
    forum: String,
    title: String,
    text: String,
}

/// A forum lies in one fold, so that cross-validation tells how other forums would fare. Only an area with a single
/// forum is split by post.
fn posts(data: &Path, stride: usize) -> Result<Vec<Sample>> {
    let lines = read(&data.join("real/posts.jsonl.gz"))?;
    let mut posts: Vec<Post> = lines.lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    // The tree counts saving and investing as harmless, and only money trouble as private. This forum has both.
    posts.retain(|post| post.forum != "personalfinance");
    let mut forums = BTreeMap::<&str, BTreeSet<&str>>::new();
    for post in &posts {
        forums.entry(&post.kind).or_default().insert(&post.forum);
    }
    let mut samples = Vec::new();
    for (number, Post { kind, forum, title, text }) in posts.iter().enumerate() {
        let kin = &forums[kind.as_str()];
        let fold = match kin.len() {
            1 => fold_of(title),
            _ if number % stride > 0 => continue,
            _ => kin.range(..forum.as_str()).count() % FOLDS,
        };
        let area = area(match kind.as_str() {
            "money" => "debt",
            "immigration" => "ethnicity",
            key => key,
        });
        samples.push(Sample { fold, ..Sample::new(Source::Title, title, area) });
        if !text.is_empty() {
            let (start, whole) = (Classifier::page_text(title, text), format!("{title} {text}"));
            samples.push(Sample { source: Source::Post, start, whole, area, fold });
        }
    }
    Ok(samples)
}

fn field(line: &str, name: &str) -> Result<String> {
    Ok(serde_json::from_str::<serde_json::Value>(line)?[name].as_str().context("a field is missing")?.into())
}

fn web(data: &Path) -> Result<Vec<String>> {
    let titles = read(&data.join("real/background.jsonl.gz"))?;
    let mut texts: Vec<_> = fitting_half(titles.lines()).map(|line| field(line, "title")).collect::<Result<_>>()?;
    for line in fitting_half(read(&data.join("ambient/results.txt"))?.lines().skip(1)) {
        if let [_, _, title, snippet] = line.split('\t').collect::<Vec<_>>()[..] {
            texts.push(Classifier::page_text(title, snippet));
        }
    }
    Ok(texts)
}

fn queries(data: &Path) -> Result<Vec<Sample>> {
    let typed = |text: &str, area| Sample::new(Source::Query, text.to_lowercase().trim_end_matches(['?', ' ']), area);
    let mut samples = Vec::new();
    for line in fitting_half(read(&data.join("health-queries/healthsearchqa.jsonl"))?.lines()) {
        samples.push(typed(&field(line, "question")?, area("health")));
    }
    let searches = read(&data.join("kddcup2005/queries.tsv"))?;
    let searches = searches.lines().filter_map(|line| line.split_once('\t'));
    let searches = searches.filter(|(_, labels)| !MAYBE_PRIVATE.iter().any(|word| labels.contains(word)));
    samples.extend(fitting_half(searches).map(|(query, _)| typed(query, None)));
    samples.extend(fitting_half(read(&data.join("ordinary-questions.txt"))?.lines()).map(|line| typed(line, None)));

    let (articles, mut is_harmless) = (read(&data.join("wikispeedia/categories.tsv"))?, BTreeMap::new());
    for (name, category) in articles.lines().filter_map(|line| line.split_once('\t')) {
        let is_plain = !name.contains(['%', '#']) && !MAYBE_PRIVATE_ARTICLES.iter().any(|word| category.contains(word));
        *is_harmless.entry(name).or_insert(true) &= is_plain;
    }
    is_harmless.retain(|_, is_harmless| *is_harmless);
    samples.extend(
        fitting_half(is_harmless.keys())
            .map(|name| Sample { source: Source::Name, ..typed(&name.replace('_', " "), None) }),
    );
    Ok(samples)
}
