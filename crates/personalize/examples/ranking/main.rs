//! Fits the ranking and the decision to personalize, and prints the cross-validated figures of `docs/evaluation.md`.
//!
//! Usage: `ranking DATA [OUTPUT] [--multilingual]`. `docs/ranking.md` says what the data folder holds. The weights and
//! everyone's statistics are written to OUTPUT, which for those that ship is `crates/personalize/data`. The weights
//! are always fitted with the English encoder; `--multilingual` judges them with the other one, and writes its space.

mod cases;
mod data;
mod decision;
mod encoder;
mod everyone;
mod feeds;
mod measure;
mod people;
mod train;

use std::error::Error;
use std::path::PathBuf;

use privet_classify::Model as EncoderModel;
use privet_personalize::ambiguity::{Ambiguity, Weights};
use privet_personalize::everyone::{Space, Usage};
use privet_personalize::rerank::model::Model;
use privet_personalize::rerank::{Ranker, Search};

use crate::cases::{Case, Set};
use crate::data::Data;
use crate::encoder::Encoder;
use crate::everyone::Everyone;
use crate::measure::mean;
use crate::train::Example;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

const FOLDS: usize = 4;

/// A group is a person, a query or a session. All of its searches are held out together.
fn fold_of(group: usize) -> usize {
    group % FOLDS
}

/// For each fold, what was counted and fitted without it.
struct Folds<'a> {
    encoder: &'a Encoder,
    usages: &'a [Usage],
    decisions: &'a [Weights],
    spaces: Vec<Space>,
    models: Vec<Model>,
}

fn main() -> Result<()> {
    let (flags, folders): (Vec<_>, Vec<_>) =
        std::env::args().skip(1).partition(|argument| argument == "--multilingual");
    let data = Data::read(folders.first().ok_or("give the data folder, and then a folder for the weights")?.as_ref())?;
    let write = |name: &str, content: &[u8]| {
        folders.get(1).map_or(Ok(()), |output| std::fs::write(PathBuf::from(output).join(name), content))
    };
    let (whole, partial) =
        (Everyone::without(&data, None), [0, 1, 2, 3].map(|fold| Everyone::without(&data, Some(fold))));
    write("words.txt", whole.words().as_bytes())?;
    write("sites.txt", whole.sites().as_bytes())?;
    let usages: [_; FOLDS] = partial.each_ref().map(|everyone| Usage::parse(&everyone.words(), &everyone.sites()));

    let sources = decision::sources(&data);
    let decisions: Vec<_> = (0..FOLDS).map(|fold| decision::fit(&sources, &usages, Some(fold))).collect();
    write("ambiguity.json", &to_json(&decision::fit(&sources, &usages, None))?)?;
    println!("| Queries | Number | Taken as ambiguous |\n|---|--:|--:|");
    for source in &sources {
        let judged = source.queries.iter().map(|query| query.judged(&usages[query.fold], &decisions[query.fold]));
        let share = mean(judged.map(|judged| judged.is_ambiguous().into()));
        println!("| {} | {} | {:.0}% |", source.name, source.queries.len(), 100.0 * share);
    }

    let english = Encoder::load(EncoderModel::English)?;
    write("english.bin", &whole.space(&english).to_bytes())?;
    let spaces = |encoder| partial.iter().map(|everyone| everyone.space(encoder)).collect();
    let models = vec![Model::default(); FOLDS];
    let mut folds =
        Folds { encoder: &english, usages: &usages, decisions: &decisions, spaces: spaces(&english), models };
    let sets = cases::all(&data, &english);
    let examples: Vec<_> = sets.iter().flat_map(|set| set.cases.iter().map(|case| folds.example(set, case))).collect();
    folds.models = (0..FOLDS).map(|fold| train::fit(examples.iter().filter(|example| example.fold != fold))).collect();
    write("ranking.json", &to_json(&train::fit(examples.iter()))?)?;
    folds.print(&sets);
    feeds::print(&folds, &sets[0]);

    if !flags.is_empty() {
        let encoder = &Encoder::load(EncoderModel::Multilingual)?;
        write("multilingual.bin", &whole.space(encoder).to_bytes())?;
        Folds { encoder, spaces: spaces(encoder), ..folds }.print(&cases::all(&data, encoder));
    }
    Ok(())
}

fn to_json(weights: &impl serde::Serialize) -> Result<Vec<u8>> {
    Ok(format!("{}\n", serde_json::to_string_pretty(weights)?).into())
}

impl Folds<'_> {
    fn with_search<T>(&self, case: &Case, run: impl FnOnce(Ranker, &Search) -> T) -> T {
        let (usage, results): (_, Vec<_>) = (&self.usages[case.fold], case.results.iter().collect());
        let search = Search {
            query: &case.query,
            embedding: &self.encoder.one(&case.query),
            ambiguity: Ambiguity::under(usage, &self.decisions[case.fold], &case.query, &results),
            results: &results,
            rejected: &[],
        };
        run(Ranker { usage, space: &self.spaces[case.fold], model: &self.models[case.fold] }, &search)
    }

    fn example(&self, set: &Set, case: &Case) -> Example {
        let encode = || Ok(self.encoder.gists(&case.query, &case.results));
        let Ok([signals, _]) = self.with_search(case, |ranker, search| ranker.signals(search, &*case.history, encode));
        Example::new(case.fold, signals, set.measure.gains(&case.grades), set.weight / set.cases.len() as f32)
    }

    fn print(&self, sets: &[Set]) {
        println!("\n| Searches | Number | Measure | Engine | Privet | Worse by over 0.1 |\n|---|--:|---|--:|--:|--:|");
        for set in sets {
            let judge = |case: &Case| {
                let encode = || Ok(self.encoder.gists(&case.query, &case.results));
                let Ok(placed) = self.with_search(case, |ranker, search| ranker.rank(search, &*case.history, encode));
                let orders =
                    [(0..placed.len()).collect(), placed.iter().map(|placed| placed.index).collect::<Vec<_>>()];
                orders.map(|order| set.measure.of(&order, &case.grades))
            };
            let judged: Vec<_> = set.cases.iter().map(judge).collect();
            let [before, after] = [0, 1].map(|side| mean(judged.iter().map(|both| both[side])));
            let worse = 100.0 * mean(judged.iter().map(|[before, after]| f32::from(before - after > 0.1)));
            let (name, measure) = (&set.name, set.measure.name());
            println!("| {name} | {} | {measure} | {before:.3} | {after:.3} | {worse:.0}% |", judged.len());
        }
    }
}
