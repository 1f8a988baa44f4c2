//! The figures on hints in `docs/evaluation.md`: tables go to standard output, plots into a folder.
//!
//! Usage: `evaluation PLOTS [COLLECTION]`. The collection is a folder in AMBIENT's format. Without one, only the
//! generalizers are measured.

mod collection;
mod generalizers;
mod identification;
mod person;
mod plot;
mod quality;
mod reader;

use std::error::Error;
use std::path::PathBuf;

use crate::collection::Collection;
use crate::plot::Chart;

type Result<T> = std::result::Result<T, Box<dyn Error>>;

fn main() -> Result<()> {
    let mut folders = std::env::args_os().skip(1).map(PathBuf::from);
    let plots = folders.next().ok_or("give a folder for the plots, and then the collection's folder")?;
    std::fs::create_dir_all(&plots)?;
    let publish = |name: &str, chart: Chart| {
        println!("{}", chart.table());
        std::fs::write(plots.join(name), chart.svg())
    };

    if let Some(folder) = folders.next() {
        let collection = Collection::read(&folder).map_err(|cause| format!("{}: {cause}", folder.display()))?;
        publish("query-kinds.svg", quality::by_kind_of_query(&collection))?;
        publish("risk-limit.svg", quality::by_risk_limit(&collection))?;
        publish("budget.svg", quality::by_budget(&collection))?;
        publish("identification.svg", identification::by_searches_seen(&collection))?;
    }
    generalizers::print_power();
    Ok(publish("generalizers.svg", generalizers::by_seed_size())?)
}

fn mean(values: impl IntoIterator<Item = f64>) -> f64 {
    let (sum, count) = values.into_iter().fold((0.0, 0.0), |(sum, count), value| (sum + value, count + 1.0));
    sum / count
}
