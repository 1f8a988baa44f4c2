use std::io::Read;

use anyhow::{Context, Result};
use clap::Subcommand;
use privet_core::api::Nothing;
use privet_outbound::{LARGEST_BANG_LIST, PublicBangList};
use privet_search::engines::bangs::{BangImport, BangSearch, BangSource, ImportedBangs};

use super::terminal::{print_line, printable};
use crate::link::Link;

#[derive(Subcommand)]
pub enum Bangs {
    /// Add a list in DuckDuckGo's or Kagi's format
    Import {
        /// A file, an address, or `duckduckgo` or `kagi` to download that engine's public list
        source: String,
    },
    /// Print the imported bangs whose name starts with TEXT, or whose title holds it
    Find { text: String },
    /// Remove the imported bangs. Your own and the built-in ones stay
    Remove,
}

impl Bangs {
    pub async fn run(self, link: &Link) -> Result<()> {
        match self {
            Self::Import { source } => {
                let BangImport { imported, skipped } = link.call("import_bangs", read(source)?).await?;
                eprintln!(
                    "Bangs imported: {imported}. Left out, since they only work at the list's own engine: {skipped}."
                );
            }
            Self::Find { text } => {
                for bang in link.call::<ImportedBangs>("imported_bangs", BangSearch { find: text }).await?.found {
                    print_line(printable(&format!("!{}  {}  {}", bang.name, bang.title, bang.address)))?;
                }
            }
            Self::Remove => link.call("remove_imported_bangs", Nothing {}).await?,
        }
        Ok(())
    }
}

fn read(source: String) -> Result<BangSource> {
    Ok(match source.as_str() {
        "duckduckgo" => BangSource::List(PublicBangList::Duckduckgo),
        "kagi" => BangSource::List(PublicBangList::Kagi),
        url if url.contains("://") => BangSource::Url(source),
        path => {
            // One byte past the limit is enough to be refused.
            let mut bytes = Vec::new();
            let file = std::fs::File::open(path).map(|file| file.take(LARGEST_BANG_LIST as u64 + 1));
            file.and_then(|mut file| file.read_to_end(&mut bytes)).with_context(|| format!("{path} cannot be read"))?;
            BangSource::Text(String::from_utf8_lossy(&bytes).into())
        }
    })
}
