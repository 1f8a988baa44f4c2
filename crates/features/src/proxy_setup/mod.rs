//! The proxy's password and authority, and what the user needs to point a browser at it.

mod authority;
mod pac;

use std::sync::Arc;

use base64::prelude::{BASE64_STANDARD, Engine};
use jiff::Timestamp;
use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use privet_profile::settings::Config;
use privet_profile::upkeep::Subscriber;
use privet_profile::{Error, Person, Profile, Result, random};
use privet_store::files;
use serde::{Deserialize, Serialize};
use tokio::sync::watch;
use ts_rs::TS;

pub use authority::Authority;
use authority::nameable;
pub use pac::{PAC_TYPE, pac_script};

/// The proxy answers for this host itself. No name under `invalid` is ever found on the web.
pub const PROXY_HOST: &str = "privet.invalid";
/// A browser stores its proxy's password, so it is not given the token.
const PASSWORD_FILE: &str = "proxy-password";

/// Each is read from the data folder when it is first needed.
pub struct ProxyKeys {
    profile: Arc<Profile>,
    config: Arc<Config>,
    password: Mutex<Option<Option<String>>>,
    authority: Mutex<Option<Option<Arc<Authority>>>>,
    confirmations: watch::Sender<()>,
}

fn list_key(password: &str) -> String {
    blake3::hash(format!("list {password}").as_bytes()).to_hex()[..32].into()
}

/// Hashes are compared in constant time.
fn same(a: &str, b: &str) -> bool {
    blake3::hash(a.as_bytes()) == blake3::hash(b.as_bytes())
}

#[derive(Serialize, TS)]
pub struct ProxySetup {
    port: u16,
    proxy_password: String,
    /// The user has a proxy of their own, which a browser must not go around while Privet is closed.
    has_upstream: bool,
    /// Sends a browser's listed sites through the proxy. With an upstream, it is a `data:` address that holds the script.
    listed_pac: String,
    /// Sends all of its sites.
    whole_pac: String,
    authority: Option<OfferedAuthority>,
}

#[derive(Serialize, TS)]
struct OfferedAuthority {
    name: String,
    #[ts(type = "string")]
    expires: Timestamp,
    installed: bool,
    /// The certificate's, in PEM.
    file: String,
}

#[derive(Deserialize, TS)]
pub struct InstalledAuthority {
    name: String,
}

impl ProxyKeys {
    pub fn new(person: &Person) -> Self {
        Self {
            profile: person.profile.clone(),
            config: person.config.clone(),
            password: Default::default(),
            authority: Default::default(),
            confirmations: Default::default(),
        }
    }

    fn password(&self) -> MappedMutexGuard<'_, Option<String>> {
        let read = || {
            std::fs::read_to_string(self.profile.folder.path().join(PASSWORD_FILE)).ok().filter(|text| text.len() >= 16)
        };
        MutexGuard::map(self.password.lock(), |kept| kept.get_or_insert_with(read))
    }

    fn new_password(&self) -> Result<String> {
        let (mut kept, password) = (self.password(), random::secret());
        files::replace(&self.profile.folder.path().join(PASSWORD_FILE), password.as_bytes())?;
        Ok(kept.insert(password).clone())
    }

    pub fn is_proxy_password(&self, given: &str) -> bool {
        self.password().as_ref().is_some_and(|password| same(password, given))
    }

    /// Opens the proxy auto-configuration that names the listed sites, and nothing else.
    pub fn is_list_key(&self, given: &str) -> bool {
        self.password().as_ref().is_some_and(|password| same(&list_key(password), given))
    }

    fn authority(&self) -> MappedMutexGuard<'_, Option<Arc<Authority>>> {
        let read = || Authority::load(self.profile.folder.path()).map(Arc::new);
        MutexGuard::map(self.authority.lock(), |kept| kept.get_or_insert_with(read))
    }

    fn is_wanted(&self, authority: &Authority) -> bool {
        let browser = &self.config.settings().browser;
        browser.https && authority.is_for(&nameable(&browser.sites), self.profile.now())
    }

    pub fn installed_authority(&self) -> Option<Arc<Authority>> {
        self.authority().clone().filter(|authority| authority.installed && self.is_wanted(authority))
    }

    /// Returns once the user has installed an authority that covers the host.
    pub async fn until_covered(&self, host: &str) {
        let mut confirmations = self.confirmations.subscribe();
        while confirmations.changed().await.is_ok() && !self.installed_authority().is_some_and(|it| it.covers(host)) {}
    }

    /// Erases an authority that has expired, or is not for today's settings.
    fn retire_authority(&self) -> Result<()> {
        let mut kept = self.authority();
        if kept.as_ref().is_some_and(|authority| !self.is_wanted(authority)) {
            Authority::destroy(self.profile.folder.path())?;
            *kept = None;
        }
        Ok(())
    }

    fn offered_authority(&self) -> Result<Option<Arc<Authority>>> {
        self.retire_authority()?;
        let (mut kept, browser) = (self.authority(), &self.config.settings().browser);
        let sites = nameable(&browser.sites);
        if kept.is_none() && browser.https && !sites.is_empty() {
            let made = Authority::new(sites, self.profile.now()).map_err(Error::failed)?;
            made.save(self.profile.folder.path())?;
            *kept = Some(Arc::new(made));
        }
        Ok(kept.clone())
    }

    pub fn browser_setup(&self) -> Result<ProxySetup> {
        self.config.follow_file()?;
        let known = self.password().clone();
        let proxy_password = known.map_or_else(|| self.new_password(), Ok)?;
        let whole_pac = format!("http://127.0.0.1:{}/proxy.pac", self.profile.folder.port());
        let settings = self.config.settings();
        let has_upstream = settings.proxy()?.is_some();
        // A browser that cannot fetch its script goes direct.
        let listed_pac = if has_upstream {
            let script = pac_script(self.profile.folder.port(), Some(&settings.browser.sites), has_upstream);
            format!("data:{PAC_TYPE};base64,{}", BASE64_STANDARD.encode(script))
        } else {
            format!("{whole_pac}?listed={}", list_key(&proxy_password))
        };
        let authority = self.offered_authority()?.map(|authority| OfferedAuthority {
            name: authority.name.clone(),
            expires: authority.expires,
            installed: authority.installed,
            file: Authority::file(self.profile.folder.path()).display().to_string(),
        });
        Ok(ProxySetup {
            port: self.profile.folder.port(),
            proxy_password,
            has_upstream,
            listed_pac,
            whole_pac,
            authority,
        })
    }

    pub fn renew_proxy_password(&self) -> Result<()> {
        self.new_password().map(drop)
    }

    pub fn confirm_authority(&self, InstalledAuthority { name }: InstalledAuthority) -> Result<()> {
        let mut kept = self.authority();
        let current = kept.as_deref().filter(|authority| authority.name == name && self.is_wanted(authority));
        let mut installed =
            current.ok_or_else(|| Error::invalid("that certificate has been replaced; install the new one"))?.clone();
        installed.installed = true;
        installed.save(self.profile.folder.path())?;
        *kept = Some(Arc::new(installed));
        self.confirmations.send_replace(());
        Ok(())
    }
}

impl Subscriber for ProxyKeys {
    fn settle(&self) -> Result<()> {
        self.retire_authority()
    }
}
