//! The circles that the user is in, and the sites that they opted in.

use std::path::{Path, PathBuf};

use jiff::Timestamp;
use privet_model::{PageId, Site};
use rusqlite::Connection;
use serde::{Deserialize, Serialize};

use crate::decisions::COPY_DUE;
use crate::sealed::{FolderKey, Pseudonym};
use crate::{Result, Store, StoreError, Tombstones, rows, set_meta, time_at};

const CIRCLES: &str = "SELECT id, folder, key, pseudonym FROM circles ORDER BY id";
const ADD_CIRCLE: &str = "INSERT INTO circles (folder, key, pseudonym) VALUES (?, ?, ?) RETURNING id";
const ADD_SITE: &str = "INSERT OR IGNORE INTO circle_sites (circle, site, time) VALUES (?, ?, ?)";

#[derive(Debug)]
pub struct Membership {
    pub id: u32,
    pub folder: PathBuf,
    pub key: FolderKey,
    pub pseudonym: Pseudonym,
    pub sites: Vec<Site>,
    /// Those of the sites whose share the user has seen. No others are written.
    pub approved: Vec<Site>,
}

/// What outlasts the database of a membership. Approval does not, so that the share is withdrawn.
#[derive(Serialize, Deserialize)]
pub(crate) struct Seat {
    folder: String,
    key: String,
    pseudonym: String,
    sites: Vec<(String, i64)>,
}

impl Store {
    pub fn circles(&self) -> Result<Vec<Membership>> {
        let damaged = || StoreError::Damaged("a circle's record is not valid".into());
        self.read(|db| {
            let _snapshot = db.unchecked_transaction()?;
            let sites = |id: u32, only_approved: bool| {
                let sql = "SELECT site FROM circle_sites WHERE circle = ? AND approved >= ? ORDER BY site";
                let sites = rows(db, sql, (id, only_approved), |row| row.get::<_, String>(0))?;
                sites.iter().map(|site| Site::parse(site).map_err(|_| damaged())).collect::<Result<_>>()
            };
            let stored: Vec<(u32, String, String, String)> = rows(db, CIRCLES, [], |row| row.try_into())?;
            let membership = |(id, folder, key, pseudonym): (u32, String, String, String)| {
                let key = FolderKey::find_in(&key).map_err(|_| damaged())?;
                let pseudonym = Pseudonym::parse(&pseudonym).ok_or_else(damaged)?;
                let (sites, approved) = (sites(id, false)?, sites(id, true)?);
                Ok(Membership { id, folder: folder.into(), key, pseudonym, sites, approved })
            };
            stored.into_iter().map(membership).collect()
        })
    }

    pub fn add_circle(
        &self,
        folder: &Path,
        key: &FolderKey,
        me: &Pseudonym,
        sites: &[Site],
        now: Timestamp,
    ) -> Result<u32> {
        self.write_decision(|db| {
            let id =
                db.query_row(ADD_CIRCLE, (folder.to_string_lossy(), key.expose(), me.as_str()), |row| row.get(0))?;
            set_sites(db, id, sites, now)?;
            Ok(id)
        })
    }

    /// Sites that were approved stay so.
    pub fn set_circle_sites(&self, circle: u32, sites: &[Site], now: Timestamp) -> Result<()> {
        self.write_decision(|db| set_sites(db, circle, sites, now))
    }

    pub fn approve_circle(&self, circle: u32) -> Result<()> {
        self.write(|db| Ok(db.execute("UPDATE circle_sites SET approved = 1 WHERE circle = ?", [circle]).map(drop)?))
    }

    /// The visited pages of some sites.
    pub fn pages_on(&self, sites: &[Site]) -> Result<Vec<PageId>> {
        let sql = "SELECT id, site FROM pages WHERE NOT is_query AND visit_count > 0";
        let covered = |row: &rusqlite::Row| {
            let host = row.get_ref(1)?.as_str()?;
            sites.iter().any(|site| site.covers(host)).then(|| row.get(0).map(PageId)).transpose()
        };
        Ok(self.read(|db| rows(db, sql, [], covered))?.into_iter().flatten().collect())
    }

    pub fn remove_circle(&self, circle: u32) -> Result<()> {
        self.write_decision(|db| Ok(db.execute("DELETE FROM circles WHERE id = ?", [circle]).map(drop)?))
    }
}

pub(crate) fn seats(db: &Connection) -> Result<Vec<Seat>> {
    let seat = |(id, folder, key, pseudonym): (u32, _, _, _)| {
        let sites = rows(db, "SELECT site, time FROM circle_sites WHERE circle = ?", [id], |row| row.try_into())?;
        Ok(Seat { folder, key, pseudonym, sites })
    };
    rows(db, CIRCLES, [], |row| row.try_into())?.into_iter().map(seat).collect()
}

pub(crate) fn take_seats(db: &Connection, seats: &[Seat]) -> Result<()> {
    for Seat { folder, key, pseudonym, sites } in seats {
        let id: u32 = db.query_row(ADD_CIRCLE, (folder, key, pseudonym), |row| row.get(0))?;
        for (site, time) in sites {
            db.execute(ADD_SITE, (id, site, time))?;
        }
    }
    Ok(())
}

fn set_sites(db: &Connection, circle: u32, sites: &[Site], now: Timestamp) -> Result<()> {
    let sql = "DELETE FROM circle_sites WHERE circle = ? AND site NOT IN (SELECT value FROM json_each(?))";
    db.execute(sql, (circle, serde_json::to_string(sites)?))?;
    for site in sites {
        db.execute(ADD_SITE, (circle, site.as_str(), now.as_millisecond()))?;
    }
    Ok(())
}

/// Forgetting a site, or everything, opts it out: its name must not stay behind.
pub(crate) fn forgotten_sites(db: &Connection, tombstones: &Tombstones) -> Result<Vec<(u32, String)>> {
    let forgotten = |row: &rusqlite::Row| {
        let (circle, site, added) = (row.get(0)?, row.get::<_, String>(1)?, time_at(row, 2)?);
        let until = tombstones.everything.max(tombstones.site_forgotten_until(&site));
        Ok((until >= Some(added)).then_some((circle, site)))
    };
    Ok(rows(db, "SELECT circle, site, time FROM circle_sites", [], forgotten)?.into_iter().flatten().collect())
}

pub(crate) fn erase(db: &Connection, tombstones: &Tombstones) -> Result<()> {
    for forgotten in forgotten_sites(db, tombstones)? {
        db.execute("DELETE FROM circle_sites WHERE circle = ? AND site = ?", forgotten)?;
        set_meta(db, COPY_DUE, true)?;
    }
    Ok(())
}
