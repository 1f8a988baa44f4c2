//! The public collections, as they lie in the data folder.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;

use flate2::read::GzDecoder;
use privet_model::{Address, SearchResult};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::Result;

pub struct Data {
    pub background: Vec<Link>,
    pub posts: Vec<Link>,
    pub readers: Vec<Reader>,
    pub judged: Vec<Listed>,
    pub lists: Vec<Listed>,
    pub sessions: Vec<Session>,
    pub senses: Vec<Ambiguous>,
}

#[derive(Clone, Deserialize)]
pub struct Link {
    #[serde(default)]
    pub url: String,
    pub title: String,
    #[serde(default, alias = "text")]
    pub content: String,
    #[serde(default)]
    pub grade: f32,
}

#[derive(Deserialize)]
pub struct Listed {
    pub query: String,
    pub results: Vec<Link>,
    /// Passages on the question that do not answer it.
    #[serde(default)]
    pub nearby: Vec<Link>,
    #[serde(default)]
    pub clicks: Vec<Click>,
    /// The link that the reader went on to share.
    #[serde(default)]
    pub wanted: String,
}

#[derive(Deserialize)]
pub struct Click {
    pub url: String,
    pub seconds: f32,
}

#[derive(Deserialize)]
pub struct Reader {
    /// Oldest first.
    pub history: Vec<Link>,
    pub searches: Vec<Listed>,
}

#[derive(Deserialize)]
pub struct Session {
    pub searches: Vec<Listed>,
}

/// A query of AMBIENT.
pub struct Ambiguous {
    pub query: String,
    pub results: Vec<Link>,
    /// For each meaning, its results.
    pub meanings: Vec<Vec<usize>>,
}

impl Link {
    pub fn address(&self) -> Address {
        Address::parse(&self.url).or_else(|_| Address::parse("https://unreadable.example/")).expect("an address")
    }

    pub fn result(&self) -> SearchResult {
        SearchResult { address: self.address(), title: self.title.clone(), content: self.content.clone() }
    }
}

impl Data {
    pub fn read(folder: &Path) -> Result<Self> {
        Ok(Self {
            background: lines(folder, "background")?,
            posts: lines(folder, "posts")?,
            readers: lines(folder, "readers")?,
            judged: lines(folder, "judged")?,
            lists: lines(folder, "lists")?,
            sessions: lines(folder, "sessions")?,
            senses: senses(&folder.join("ambient"))?,
        })
    }
}

fn open(file: &Path) -> Result<File> {
    Ok(File::open(file).map_err(|cause| format!("{}: {cause}", file.display()))?)
}

fn lines<T: DeserializeOwned>(folder: &Path, name: &str) -> Result<Vec<T>> {
    let file = open(&folder.join(format!("real/{name}.jsonl.gz")))?;
    BufReader::new(GzDecoder::new(file)).lines().map(|line| Ok(serde_json::from_str(&line?)?)).collect()
}

fn senses(folder: &Path) -> Result<Vec<Ambiguous>> {
    let table = |name: &str| -> Result<Vec<Vec<String>>> {
        let row = |line: Vec<u8>| String::from_utf8_lossy(&line).split('\t').map(without_markup).collect();
        BufReader::new(open(&folder.join(name))?).split(b'\n').skip(1).map(|line| Ok(row(line?))).collect()
    };
    let (results, labels) = (table("results.txt")?, table("STRel.txt")?);
    let query = |topic: Vec<String>| {
        let (prefix, mut seen, mut places) = (format!("{}.", topic[0]), HashSet::new(), HashMap::new());
        let mut links = Vec::new();
        for row in results.iter().filter(|row| row[0].starts_with(&prefix)) {
            let [id, url, title, content] = &row[..] else { continue };
            if Address::parse_web(url).is_ok_and(|address| seen.insert(address.key())) {
                places.insert(id, links.len());
                links.push(Link { url: url.clone(), title: title.clone(), content: content.clone(), grade: 0.0 });
            }
        }
        let mut meanings = BTreeMap::<_, Vec<_>>::new();
        for row in &labels {
            if let Some(&place) = row.get(1).and_then(|id| places.get(id)) {
                meanings.entry(&row[0]).or_default().push(place);
            }
        }
        Ambiguous { query: topic[1].replace('_', " "), results: links, meanings: meanings.into_values().collect() }
    };
    Ok(table("topics.txt")?.into_iter().filter(|topic| topic.len() > 1).map(query).collect())
}

fn without_markup(field: &str) -> String {
    let marks =
        [("&amp;", "&"), ("&amp;", "&"), ("&quot;", "\""), ("&gt;", ">"), ("&lt;", "<"), ("<b>", ""), ("</b>", "")];
    marks.iter().fold(field.trim().to_owned(), |text, (mark, plain)| text.replace(mark, plain))
}
