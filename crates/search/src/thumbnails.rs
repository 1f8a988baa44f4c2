//! Hands the pictures of a search for images, news or videos to its page, as they arrive.

use std::collections::HashSet;

use privet_profile::{Error, Result, blocking};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

use crate::gallery::Pictures;
use crate::searches::Search;
use crate::task::Command;
use crate::{Asker, Searches};

/// Older searches lose their pictures, and fetch them again if they are shown again.
const SEARCHES_WITH_PICTURES: usize = 4;

#[derive(Deserialize, TS)]
pub struct ThumbnailRequest {
    /// Of the search.
    id: String,
    /// The addresses of the results whose pictures need not be given again.
    have: HashSet<String>,
    /// The user has agreed to fetch them although the query may be private.
    confirmed: bool,
}

#[derive(Serialize, TS)]
pub struct Thumbnails {
    #[ts(type = "Record<string, string | null>")]
    pictures: Pictures,
    done: bool,
    needs_consent: bool,
}

impl Searches {
    /// Answers as soon as there is a picture that the caller lacks, or all have come.
    pub async fn thumbnails(&self, request: ThumbnailRequest, asker: Asker) -> Result<Thumbnails> {
        let search = self.find(&request.id, asker)?;
        search.finished().await;
        search.ask(Command::CheckRoute).await?;
        let needs_consent = !blocking(|| search.gallery.fetch(&self.context, &search.state(), request.confirmed))?;
        let has_pictures =
            |other: &Search| other.id != search.id && other.query.asker == asker && other.gallery.is_in_use();
        self.all(has_pictures).iter().skip(SEARCHES_WITH_PICTURES - 1).for_each(|older| older.gallery.clear());

        let (asked, mut arrived) = search.gallery.watch();
        drop(search);
        let is_new = |url: &String| !request.have.contains(url);
        let arrived = arrived.wait_for(|pictures| pictures.len() >= asked || pictures.keys().any(is_new)).await;
        let arrived =
            arrived.map_err(|_| Error::NotFound("these pictures are no longer in memory; search again".into()))?;
        let pictures = arrived.iter().filter(|(url, _)| is_new(url)).map(|(url, data)| (url.clone(), data.clone()));
        Ok(Thumbnails { pictures: pictures.collect(), done: arrived.len() >= asked, needs_consent })
    }
}
