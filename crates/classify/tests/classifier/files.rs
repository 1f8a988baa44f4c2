//! Missing and damaged files of the model.

use std::fs::{self, OpenOptions};
use std::io::{Seek, SeekFrom, Write};
use std::path::Path;
use std::sync::LazyLock;

use privet_classify::{Classifier, ClassifyError, Model, Priority};
use privet_model::Tree;
use tempfile::TempDir;

static SMALL: LazyLock<Tree> = LazyLock::new(|| {
    Tree::parse("cats | Cats | cat | kitten, purr\nhealth | Health | health | fever, doctor | 1").unwrap()
});

fn copy_of_model() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    for file in Model::English.files() {
        fs::copy(Model::English.folder().join(file.name), folder.path().join(file.name)).unwrap();
    }
    folder
}

fn load(folder: &TempDir) -> Result<Classifier, ClassifyError> {
    Classifier::load(folder.path(), Model::English, &SMALL)
}

fn overwrite(path: &Path, offset: u64, bytes: &[u8]) {
    let mut file = OpenOptions::new().write(true).open(path).unwrap();
    file.seek(SeekFrom::Start(offset)).unwrap();
    file.write_all(bytes).unwrap();
}

#[test]
fn a_missing_or_damaged_file_is_named() {
    let cut = |path: &Path| OpenOptions::new().write(true).open(path).unwrap().set_len(1000).unwrap();
    type Damage<'a> = &'a dyn Fn(&Path);
    let damages: [(&str, Damage, &str); 7] = [
        ("model.safetensors", &|path| fs::remove_file(path).unwrap(), "no such file"),
        ("model.safetensors", &cut, "damaged"),
        ("model.safetensors", &|path| overwrite(path, 0, &[0xff; 64]), "damaged"),
        ("model.safetensors", &|path| overwrite(path, 60_000_000, &[0xff; 4096]), "damaged"),
        ("model.safetensors", &|path| overwrite(path, 5_000_000, &[0; 4096]), "damaged"),
        ("tokenizer.json", &cut, "damaged"),
        ("tokenizer.json", &|path| overwrite(path, 0, b"<html>"), "damaged"),
    ];
    for (name, damage, cause) in damages {
        let folder = copy_of_model();
        damage(&folder.path().join(name));
        let message = load(&folder).err().expect("a damaged model is refused").to_string();
        assert!(message.contains(name) && message.contains(cause), "{message}");
    }
}

#[test]
fn a_second_load_reads_alike_and_later_damage_is_noticed() {
    let folder = copy_of_model();
    let texts = ["my kitten will not stop purring", "fever and a cough"];
    let (first, second) = (load(&folder).unwrap(), load(&folder).unwrap());
    assert_eq!(first.classify(&texts, Priority::Now).unwrap(), second.classify(&texts, Priority::Now).unwrap());
    assert_eq!(first.version(), second.version());
    assert_ne!(first.version(), crate::support::ENGLISH.version());

    let weights = folder.path().join("model.safetensors");
    overwrite(&weights, 60_000_000, &[0; 4096]);
    assert!(matches!(load(&folder), Err(ClassifyError::Damaged { .. })));

    // An error is no classification, so nothing can be stored in its place.
    fs::write(&weights, "").unwrap();
    assert!(first.classify(&texts, Priority::Now).is_err());
}
