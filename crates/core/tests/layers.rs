//! The compiler keeps crates from depending on each other in a circle. This does the same for their modules.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty())
}

fn text_below(path: &Path) -> String {
    match path.read_dir() {
        Ok(entries) => entries.map(|entry| text_below(&entry.unwrap().path())).collect(),
        Err(_) => std::fs::read_to_string(path).unwrap(),
    }
}

/// For each module at the top of a crate, the others that it names after `crate::`, also by what the crate re-exports.
fn dependencies(source: &Path) -> BTreeMap<String, BTreeSet<String>> {
    let root = text_below(&source.join("lib.rs"));
    let exports = root.lines().filter_map(|line| line.strip_prefix("pub use ")?.split_once("::"));
    let homes: BTreeMap<_, _> =
        exports.flat_map(|(module, names)| words(names).map(move |name| (name, module))).collect();
    let mut found = BTreeMap::new();
    for path in source.read_dir().unwrap().map(|entry| entry.unwrap().path()).filter(|path| !path.ends_with("lib.rs")) {
        let (module, text) = (path.file_stem().unwrap().to_string_lossy().into_owned(), text_below(&path));
        let named = text.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
            Some(list) => words(list.split('}').next().unwrap()).collect(),
            None => words(rest).take(1).collect::<Vec<_>>(),
        });
        let others = named.map(|name| homes.get(name).unwrap_or(&name).to_string()).filter(|other| *other != module);
        let others = others.collect();
        found.insert(module, others);
    }
    found
}

#[test]
fn no_modules_depend_on_each_other_in_a_circle() {
    for name in ["profile", "search", "features", "core"] {
        let mut left = dependencies(&Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../{name}/src")));
        assert!(left.values().any(|others| !others.is_empty()));
        let is_free =
            |others: &BTreeSet<String>, left: &BTreeMap<_, _>| others.iter().all(|other| !left.contains_key(other));
        while let Some(free) = left.iter().find(|(_, others)| is_free(others, &left)).map(|(module, _)| module.clone())
        {
            left.remove(&free);
        }
        assert!(left.is_empty(), "in {name}, these are in a circle or depend on one: {left:#?}");
    }
}
