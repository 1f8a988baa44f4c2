//! The bangs that there are: the user's own, the built-in ones, and those of public lists.

use privet_model::query::{Bang, builtin_bangs};
use privet_outbound::{BangList, Fetch, LARGEST_BANG_LIST, OutboundError, PublicBangList, Purpose};
use privet_profile::{Error, Result, blocking};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::Asker;
use crate::engines::Engines;

const MOST_FOUND: u32 = 60;

#[derive(Serialize, Deserialize, TS)]
pub struct BangView {
    pub name: String,
    pub title: String,
    pub address: String,
    pub own: bool,
}

#[derive(Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum BangSource {
    List(PublicBangList),
    Url(String),
    /// What a file holds.
    Text(String),
}

#[derive(Serialize, Deserialize, TS)]
pub struct BangImport {
    pub imported: usize,
    /// Entries that only the list's own engine can follow.
    pub skipped: usize,
}

#[derive(Serialize, Deserialize, TS)]
pub struct BangSearch {
    /// The start of a name, or a part of a title.
    pub find: String,
}

#[derive(Serialize, Deserialize, TS)]
pub struct ImportedBangs {
    pub total: u32,
    pub found: Vec<BangView>,
}

impl Engines {
    /// The user's own, and then the built-in ones.
    pub fn bangs(&self, asker: Asker) -> Vec<BangView> {
        let view = |name: &str, title: &str, address: &str, own| BangView {
            name: name.into(),
            title: title.into(),
            address: address.into(),
            own,
        };
        let rules = self.profile.rules();
        let own =
            rules.bangs.iter().filter(|_| asker == Asker::Owner).map(|(name, address)| view(name, name, address, true));
        own.chain(builtin_bangs().iter().map(|(name, title, address)| view(name, title, address, false))).collect()
    }

    pub fn imported_bangs(&self, BangSearch { find }: BangSearch) -> Result<ImportedBangs> {
        let found = match find.trim().trim_start_matches('!') {
            "" => Vec::new(),
            text => self.profile.store.find_imported_bangs(text, MOST_FOUND)?,
        };
        let found =
            found.into_iter().map(|Bang { name, title, address }| BangView { name, title, address, own: false });
        Ok(ImportedBangs { total: self.profile.store.count_imported_bangs()?, found: found.collect() })
    }

    pub async fn import_bangs(&self, source: BangSource) -> Result<BangImport> {
        let text = match source {
            BangSource::List(list) => self.download_bangs(list.address()).await?,
            BangSource::Url(url) => self.download_bangs(&url).await?,
            BangSource::Text(text) => text,
        };
        blocking(|| {
            let BangList { bangs, skipped } = BangList::read(&text).map_err(Error::Invalid)?;
            self.profile.store.import_bangs(&bangs)?;
            Ok(BangImport { imported: bangs.len(), skipped })
        })
    }

    pub fn remove_imported_bangs(&self) -> Result<()> {
        Ok(self.profile.store.remove_imported_bangs()?)
    }

    async fn download_bangs(&self, url: &str) -> Result<String> {
        let (client, fetch) =
            (blocking(|| self.config.client())?, Fetch { limit: LARGEST_BANG_LIST, ..Fetch::get(url) });
        let text = client.fetch(&self.ledger.about(None), Purpose::Download, fetch).await.and_then(|reply| match reply
            .status
        {
            200 => Ok(reply.text().into_owned()),
            status => Err(OutboundError::Status(status)),
        });
        text.map_err(|error| {
            Error::failed(format!(
                "no list was downloaded: its server {error}. You can save it with a browser and import the file"
            ))
        })
    }
}
