//! Circles: people who share some of their reading through a folder that a file-sync service carries.

mod invitation;
mod members;
mod own;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use futures_util::future::BoxFuture;
use parking_lot::Mutex;
use privet_model::Site;
use privet_model::message::file_trouble;
use privet_personalize::recommend::Share;
use privet_profile::backlog::Backlog;
use privet_profile::ledger::Ledger;
use privet_profile::upkeep::{Change, Subscriber, Upkeep};
use privet_profile::{Error, Person, Profile, Result};
use privet_store::circles::Membership;
use privet_store::sealed::{Content, Entry, Flaw, FolderKey, Pseudonym, SealedError, SealedFolder};
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use members::CircleMembers;
pub(crate) use own::step;

const MOST_SITES: usize = 200;

pub struct Circles {
    profile: Arc<Profile>,
    backlog: Arc<Backlog>,
    ledger: Arc<Ledger>,
    upkeep: Arc<Upkeep>,
    due: AtomicBool,
    /// Held from reading a circle's record to writing its file, so that no share is written after leaving.
    writing: Mutex<()>,
    /// Rises when the user joins, leaves, syncs, or changes the sites.
    version: AtomicU64,
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
struct ShareFile(Share);

impl Content for ShareFile {
    const KIND: &'static str = "circle";
    const VERSION: u32 = 1;
}

fn open(circle: &Membership) -> SealedFolder<ShareFile> {
    SealedFolder::new(&circle.folder, circle.key.clone(), circle.pseudonym.clone())
}

fn name(circle: &Membership) -> String {
    circle.folder.file_name().unwrap_or_default().to_string_lossy().into()
}

fn folder_error(circle: &Membership, error: SealedError) -> Error {
    Error::failed(format!("{}: {error}", circle.folder.display()))
}

#[derive(Clone, Copy, Serialize, Deserialize, TS)]
pub struct WhichCircle {
    pub id: u32,
}

#[derive(Serialize, Deserialize, TS)]
pub struct CircleView {
    pub id: u32,
    pub name: String,
    pub folder: String,
    pub pseudonym: String,
    pub sites: Vec<Site>,
    /// Those of the sites that are not shared until the user has seen the share and synced.
    pub waiting: Vec<Site>,
}

impl From<Membership> for CircleView {
    fn from(circle: Membership) -> Self {
        Self {
            id: circle.id,
            name: name(&circle),
            folder: circle.folder.display().to_string(),
            pseudonym: circle.pseudonym.into(),
            waiting: circle.sites.iter().filter(|site| !circle.approved.contains(site)).cloned().collect(),
            sites: circle.sites,
        }
    }
}

#[derive(Serialize, Deserialize, TS)]
pub struct NewCircle {
    /// A whole path.
    pub folder: String,
    pub sites: Vec<Site>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct Joining {
    pub folder: String,
    pub invitation: String,
    /// If empty, those that the invitation names.
    pub sites: Vec<Site>,
}

fn usable_folder(typed: &str, prepare: impl Fn(&Path) -> io::Result<()>) -> Result<PathBuf> {
    let path = match Path::new(typed).strip_prefix("~").ok().zip(dirs::home_dir()) {
        Some((below, home)) => home.join(below),
        None => typed.into(),
    };
    if !path.is_absolute() {
        return Err(Error::invalid("give the folder's whole path, or start it with ~/"));
    }
    let found = prepare(&path).and_then(|()| path.canonicalize());
    found.map_err(|error| {
        Error::invalid(format!("{} cannot be used as a folder: {}", path.display(), file_trouble(&error)))
    })
}

#[derive(Serialize, Deserialize, TS)]
pub struct CircleSites {
    pub id: u32,
    pub sites: Vec<Site>,
}

#[derive(Serialize, Deserialize, TS)]
pub struct SharePreview {
    pub pages: Vec<SharePreviewPage>,
    pub transitions: usize,
    /// The whole share as JSON, exactly as members can read it.
    pub content: String,
}

#[derive(Serialize, Deserialize, TS)]
pub struct SharePreviewPage {
    pub url: String,
    pub title: String,
    pub topic: Option<String>,
    pub interest: f32,
}

#[derive(Serialize, Deserialize, TS)]
pub struct Leaving {
    pub id: u32,
    /// Leave even if the folder cannot be reached, and the share stays in it.
    pub force: bool,
}

impl Circles {
    pub fn new(person: &Person) -> Self {
        Self {
            profile: person.profile.clone(),
            backlog: person.backlog.clone(),
            ledger: person.ledger.clone(),
            upkeep: person.upkeep.clone(),
            due: Default::default(),
            writing: Default::default(),
            version: Default::default(),
        }
    }

    pub(crate) fn version(&self) -> u64 {
        self.version.load(Ordering::Acquire)
    }

    pub fn members(&self, WhichCircle { id }: WhichCircle) -> Result<CircleMembers> {
        self.members_of(&self.circle(id)?)
    }

    fn circle(&self, id: u32) -> Result<Membership> {
        let found = self.profile.store.circles()?.into_iter().find(|circle| circle.id == id);
        found.ok_or_else(|| Error::NotFound("you are not in this circle".into()))
    }

    /// A new database takes over its circles with no site approved. Gives a notice for each such circle.
    pub fn withdraw_unapproved_shares(&self) -> Result<Vec<String>> {
        let _alone = self.writing.lock();
        let notice = |circle: &Membership| match open(circle).leave() {
            Ok(()) => format!(
                "You share nothing with the circle “{}” now. To join in again, review your share under Settings › \
                Circles (`privet circle sync`).",
                name(circle)
            ),
            Err(error) => {
                format!("Your share with a circle could not be withdrawn yet. {}", folder_error(circle, error))
            }
        };
        Ok(self.profile.store.circles()?.iter().filter(|circle| circle.approved.is_empty()).map(notice).collect())
    }

    pub fn list(&self) -> Result<Vec<CircleView>> {
        Ok(self.profile.store.circles()?.into_iter().map(Into::into).collect())
    }

    pub fn create(&self, new: NewCircle) -> Result<CircleView> {
        self.enter(
            usable_folder(&new.folder, |path| std::fs::create_dir_all(path))?,
            FolderKey::generate(),
            &new.sites,
            |folder, members| match members {
                [] if folder.reserve().map_err(Error::invalid)? => Ok(()),
                _ => Err(Error::invalid("this folder already holds a circle: join it, or choose an empty folder")),
            },
        )
    }

    pub fn join(&self, joining: Joining) -> Result<CircleView> {
        let (key, mut invited) = invitation::read(&joining.invitation)?;
        invited.retain(|site| !site.is_suffix());
        let sites = if joining.sites.is_empty() { invited } else { joining.sites };
        let is_there = |path: &Path| match path.exists() {
            true => Ok(()),
            false => Err(io::Error::other(
                "it does not exist. Give the folder that the sync service fills, once it has arrived",
            )),
        };
        self.enter(usable_folder(&joining.folder, is_there)?, key, &sites, |folder, members| {
            let is_alien = |entry: &Entry| {
                folder.read(&entry.member).is_err_and(|skipped| matches!(skipped.flaw, Flaw::OtherKey | Flaw::Foreign))
            };
            match !members.is_empty() && members.iter().all(is_alien) {
                true => Err(Error::invalid(
                    "this invitation opens none of the files in this folder; is it for another circle?",
                )),
                false => Ok(()),
            }
        })
    }

    /// Writes no share into the folder: the user has not seen their share yet.
    fn enter(
        &self,
        path: PathBuf,
        key: FolderKey,
        sites: &[Site],
        check: impl Fn(&SealedFolder<ShareFile>, &[Entry]) -> Result<()>,
    ) -> Result<CircleView> {
        if !(1..=MOST_SITES).contains(&sites.len()) {
            return Err(Error::invalid(format!("name from 1 to {MOST_SITES} sites to share")));
        }
        sites.iter().try_for_each(|site| site.single().map(drop))?;
        let _alone = self.writing.lock();
        if self.profile.store.circles()?.iter().any(|circle| circle.folder == path) {
            return Err(Error::invalid("you are already in the circle of this folder"));
        }
        let me = Pseudonym::generate().map_err(Error::failed)?;
        let folder = SealedFolder::new(&path, key.clone(), me.clone());
        check(&folder, &folder.list(|_| true).map_err(Error::invalid)?.0)?;
        let id = self.profile.store.add_circle(&path, &key, &me, sites, self.profile.now())?;
        self.version.fetch_add(1, Ordering::AcqRel);
        Ok(self.circle(id)?.into())
    }

    pub fn invite(&self, WhichCircle { id }: WhichCircle) -> Result<String> {
        let circle = self.circle(id)?;
        Ok(invitation::write(&circle.key, &circle.sites))
    }

    /// A site that is taken off leaves the share at once. A new one waits for the next sync.
    pub fn set_sites(&self, CircleSites { id, sites }: CircleSites) -> Result<CircleView> {
        if sites.len() > MOST_SITES {
            return Err(Error::invalid(format!("name {MOST_SITES} sites at most")));
        }
        let circle = self.circle(id)?;
        sites.iter().filter(|site| !circle.sites.contains(site)).try_for_each(|site| site.single().map(drop))?;
        self.profile.store.set_circle_sites(circle.id, &sites, self.profile.now())?;
        self.version.fetch_add(1, Ordering::AcqRel);
        self.rewrite_shares();
        Ok(self.circle(id)?.into())
    }

    /// What a sync would write.
    pub fn preview(&self, WhichCircle { id }: WhichCircle) -> Result<SharePreview> {
        self.backlog.classify_all()?;
        let share = self.share_of(&self.circle(id)?.sites)?;
        let pages = share.pages().map(|page| SharePreviewPage {
            url: page.url.to_string(),
            title: page.title.clone(),
            topic: page.topic(self.profile.tree).map(|topic| self.profile.tree[topic].path.clone()),
            interest: page.interest,
        });
        let content = serde_json::to_string(&share).map_err(Error::failed)?;
        Ok(SharePreview { pages: pages.collect(), transitions: share.transitions.len(), content })
    }

    /// Approves the waiting sites and writes the share. Gives whether it had changed.
    pub fn sync(&self, WhichCircle { id }: WhichCircle) -> Result<bool> {
        self.backlog.classify_all()?;
        let _alone = self.writing.lock();
        self.version.fetch_add(1, Ordering::AcqRel);
        self.profile.store.approve_circle(id)?;
        let written = self.write_share(&self.circle(id)?)?;
        match self.profile.rules().unreadable {
            true => Err(Error::failed(
                "nothing is shared while your list of private topics cannot be read; review it under Topics",
            )),
            false => Ok(written),
        }
    }

    pub fn leave(&self, Leaving { id, force }: Leaving) -> Result<()> {
        let _alone = self.writing.lock();
        let circle = self.circle(id)?;
        open(&circle).leave().or_else(|error| if force { Ok(()) } else { Err(folder_error(&circle, error)) })?;
        open(&circle).end_reservation();
        self.profile.store.remove_circle(id)?;
        self.version.fetch_add(1, Ordering::AcqRel);
        Ok(())
    }
}

impl Subscriber for Circles {
    fn on_change(&self, change: &Change) {
        // A mark or a forget must not wait for the upkeep.
        if let Change::Decided(_) | Change::Replaced = change {
            self.rewrite_shares();
        }
        // Restored pages wait for the classifier, and can be shared again only by the upkeep that follows.
        self.due.fetch_or(*change == Change::Replaced, Ordering::AcqRel);
    }

    fn settle(&self) -> Result<()> {
        self.write_due_shares()
    }

    fn background(self: Arc<Self>) -> Option<BoxFuture<'static, ()>> {
        Some(Box::pin(self.keep_writing()))
    }
}
