//! Makes each part from those that it depends on.

use std::sync::Arc;

use privet_features::calendar::{Events, Watcher};
use privet_features::circles::Circles;
use privet_features::devices::Devices;
use privet_features::import::Importer;
use privet_features::legibility::{Legibility, Translations};
use privet_features::proxy_setup::ProxyKeys;
use privet_features::reading::Tracker;
use privet_features::recommend::Recommendations;
use privet_model::Clock;
use privet_profile::folder::HeldFolder;
use privet_profile::settings::Settings;
use privet_profile::{Person, Result};
use privet_search::Searches;
use privet_search::engines::Engines;

use crate::access::Keys;

/// One person's data folder, open.
pub struct Privet {
    pub access: Keys,
    pub engines: Arc<Engines>,
    pub searches: Arc<Searches>,
    pub circles: Arc<Circles>,
    pub recommendations: Arc<Recommendations>,
    pub events: Arc<Events>,
    pub watcher: Arc<Watcher>,
    pub devices: Arc<Devices>,
    pub legibility: Legibility,
    pub translations: Translations,
    pub tracker: Arc<Tracker>,
    pub proxy_keys: Arc<ProxyKeys>,
    pub importer: Arc<Importer>,
    pub person: Person,
}

impl Privet {
    /// A damaged database is set aside, and a new one takes over its marks and withdraws its shares.
    pub fn open(folder: HeldFolder, clock: Clock) -> Result<Arc<Self>> {
        let person = Person::open(folder, clock)?;
        let upkeep = &person.upkeep;
        let engines = Arc::new(Engines::new(&person));
        let circles = upkeep.subscribe(Circles::new(&person));
        let devices = upkeep.subscribe(Devices::new(&person));
        let recommendations = upkeep.subscribe(Recommendations::new(&person, &circles));
        let events = Arc::new(Events::new(&person, &recommendations));
        let privet = Self {
            access: Keys::load(&person.profile)?,
            searches: upkeep.subscribe(Searches::new(&person, &engines)),
            watcher: upkeep.subscribe(Watcher::new(&person, &events)),
            legibility: Legibility::new(&person, &devices),
            translations: Translations::new(&person),
            tracker: upkeep.subscribe(Tracker::new(&person, &recommendations, &events)),
            proxy_keys: upkeep.subscribe(ProxyKeys::new(&person)),
            importer: upkeep.subscribe(Importer::new(&person, &events)),
            engines,
            circles,
            recommendations,
            events,
            devices,
            person,
        };
        crate::damage::attend(&privet.person.profile, &privet.circles)?;
        Ok(Arc::new(privet))
    }

    pub fn settings(&self) -> Arc<Settings> {
        self.person.config.settings()
    }

    pub fn folder(&self) -> &std::path::Path {
        self.person.profile.folder.path()
    }

    pub fn port(&self) -> u16 {
        self.person.profile.folder.port()
    }

    /// What a command or a server says before all else.
    pub fn damage(&self) -> Result<Vec<String>> {
        crate::damage::notices(&self.person.profile, &self.circles)
    }
}
