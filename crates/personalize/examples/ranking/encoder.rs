//! The product's encoder, with its embeddings kept in the user's cache so that each text is encoded once.

use std::cell::RefCell;
use std::collections::{BTreeSet, HashMap};
use std::fs::File;
use std::io::{Read, Write};

use privet_classify::{Classifier, Model, Priority};
use privet_model::text::tidy;
use privet_model::{Embedding, SearchResult, Tree};
use privet_personalize::rerank::gist;

use crate::Result;

const WIDTH: usize = Embedding::WIDTH;

pub struct Encoder {
    classifier: Classifier,
    known: RefCell<HashMap<String, Embedding>>,
    /// A record is a text's length in four bytes, the text and its embedding.
    file: File,
}

impl Encoder {
    pub fn load(model: Model) -> Result<Self> {
        let classifier = Classifier::load(&model.folder(), model, Tree::builtin())?;
        let cache = dirs::cache_dir().ok_or("there is no cache folder")?.join("privet");
        std::fs::create_dir_all(&cache)?;
        let name = format!("embeddings-{}.bin", model.folder_name());
        let mut file = File::options().create(true).read(true).append(true).open(cache.join(name))?;
        let (mut bytes, mut known) = (Vec::new(), HashMap::new());
        file.read_to_end(&mut bytes)?;
        let mut rest = &bytes[..];
        while let Some((length, record)) = rest.split_first_chunk() {
            let length = u32::from_le_bytes(*length) as usize;
            let (record, after) = record.split_at_checked(length + WIDTH).ok_or("the cache is cut short; delete it")?;
            known.insert(str::from_utf8(&record[..length])?.into(), Embedding::from_bytes(&record[length..]));
            rest = after;
        }
        Ok(Self { classifier, known: known.into(), file })
    }

    pub fn all(&self, texts: impl IntoIterator<Item = String>) -> Vec<Embedding> {
        let (texts, mut known): (Vec<_>, _) =
            (texts.into_iter().map(|text| tidy(&text)).collect(), self.known.borrow_mut());
        let new: BTreeSet<_> = texts.iter().map(String::as_str).filter(|text| !known.contains_key(*text)).collect();
        let new: Vec<_> = new.into_iter().collect();
        for (text, read) in
            new.iter().zip(self.classifier.classify(&new, Priority::Now).expect("the encoder can be read"))
        {
            let mut record = [&(text.len() as u32).to_le_bytes(), text.as_bytes(), &read.embedding.to_bytes()].concat();
            record.resize(4 + text.len() + WIDTH, 0);
            (&self.file).write_all(&record).expect("the cache can be written");
            known.insert((*text).into(), Embedding::from_bytes(&record[4 + text.len()..]));
        }
        texts.iter().map(|text| known[text].clone()).collect()
    }

    pub fn one(&self, text: &str) -> Embedding {
        self.all([text.into()]).remove(0)
    }

    pub fn gists(&self, query: &str, results: &[SearchResult]) -> Vec<Embedding> {
        self.all(results.iter().map(|result| gist(query, result)))
    }
}
