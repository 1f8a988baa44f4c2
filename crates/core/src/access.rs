//! Who is calling: the owner's token, paired browsers, and the one-time codes that pair them.

use std::sync::Arc;
use std::time::{Duration, Instant};

use hmac::{Hmac, KeyInit, Mac};
use jiff::Timestamp;
use parking_lot::{Mutex, RwLock};
use privet_model::text::{clip, tidy};
use privet_profile::{Error, Profile, Result, random};
use privet_search::Asker;
use privet_store::Credential;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};
use ts_rs::TS;

const CODE_LIFE: Duration = Duration::from_secs(600);
const CODE_TRIES: u8 = 5;
/// No two of these look alike.
const CODE_SIGNS: &[u8; 32] = b"ABCDEFGHJKLMNPQRSTUVWXYZ23456789";

/// Each level may do all that the ones before it may.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, TS)]
#[serde(rename_all = "snake_case")]
pub enum Access {
    /// Anything that reaches the port. It learns nothing of the profile, and teaches it nothing.
    Guest,
    Extension,
    Owner,
}

#[derive(Debug, Clone)]
pub struct Caller {
    pub access: Access,
    /// The request's `Origin`.
    pub origin: Option<String>,
    /// The id of a paired browser.
    pub browser: Option<String>,
}

impl Caller {
    pub const OWNER: Self = Self { access: Access::Owner, origin: None, browser: None };

    pub(crate) fn asker(&self) -> Asker {
        if self.access == Access::Owner { Asker::Owner } else { Asker::Guest }
    }

    pub fn is_extension_origin(origin: &str) -> bool {
        origin.starts_with("chrome-extension://") || origin.starts_with("moz-extension://")
    }
}

pub struct Keys {
    profile: Arc<Profile>,
    token: String,
    paired: RwLock<Vec<Credential>>,
    code: Mutex<Option<Code>>,
}

struct Code {
    hash: [u8; 32],
    made: Instant,
    tries: u8,
}

impl Keys {
    pub fn load(profile: &Arc<Profile>) -> Result<Self> {
        Ok(Self {
            profile: profile.clone(),
            token: profile.folder.token()?,
            paired: RwLock::new(profile.store.credentials()?),
            code: Mutex::default(),
        })
    }
}

/// Secrets are compared by their hashes, so the time that a comparison takes tells nothing.
fn hash(secret: &str) -> [u8; 32] {
    Sha256::digest(secret).into()
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Browsers keep it in their search settings, so it must stay the same from version to version.
fn suggestion_key_of(credential: &[u8; 32]) -> String {
    hex(&Sha256::new().chain_update("suggest").chain_update(credential).finalize())
}

#[derive(Serialize, Deserialize, TS)]
pub struct PairingCode {
    pub code: String,
    /// Pairs the browser that opens it.
    pub link: String,
    pub minutes: u64,
}

#[derive(Deserialize, TS)]
pub(crate) struct PairRequest {
    code: String,
    name: String,
}

#[derive(Serialize, TS)]
pub(crate) struct Paired {
    id: String,
    token: String,
}

#[derive(Deserialize, TS)]
pub(crate) struct Challenge {
    id: String,
    nonce: String,
}

#[derive(Serialize, TS)]
pub(crate) struct PairedBrowser {
    id: String,
    name: String,
    is_extension: bool,
    is_this_one: bool,
    #[ts(type = "string")]
    time: Timestamp,
}

#[derive(Deserialize, TS)]
pub(crate) struct Revocation {
    id: String,
}

impl Keys {
    pub fn token(&self) -> &str {
        &self.token
    }

    pub fn is_token(&self, given: &str) -> bool {
        hash(given) == hash(&self.token)
    }

    /// A browser's credential counts only from the origin that it was paired at.
    pub fn identify(&self, bearer: Option<&str>, origin: Option<&str>) -> Caller {
        let caller = |access, browser| Caller { access, origin: origin.map(Into::into), browser };
        let Some(bearer) = bearer else { return caller(Access::Guest, None) };
        if self.is_token(bearer) {
            return caller(Access::Owner, None);
        }
        let given = hash(bearer);
        match self.paired.read().iter().find(|known| known.hash == given && Some(&*known.origin) == origin) {
            Some(known) if Caller::is_extension_origin(&known.origin) => {
                caller(Access::Extension, Some(known.id.clone()))
            }
            Some(known) => caller(Access::Owner, Some(known.id.clone())),
            None => caller(Access::Guest, None),
        }
    }

    /// An address bar sends no header, so its suggestions have a key that opens nothing else.
    pub(crate) fn suggestion_key(&self, caller: &Caller) -> String {
        let paired = self.paired.read();
        let own = paired.iter().find(|known| Some(&known.id) == caller.browser.as_ref());
        suggestion_key_of(&own.map_or_else(|| hash(&self.token), |known| known.hash))
    }

    pub fn is_suggestion_key(&self, given: &str) -> bool {
        let paired = self.paired.read();
        let mut keys = paired.iter().map(|known| known.hash).chain([hash(&self.token)]);
        keys.any(|key| hash(&suggestion_key_of(&key)) == hash(given))
    }

    pub(crate) fn pairing_code(&self) -> Result<PairingCode> {
        let code: String =
            random::bytes::<8>().iter().map(|byte| char::from(CODE_SIGNS[usize::from(byte % 32)])).collect();
        *self.code.lock() = Some(Code { hash: hash(&code), made: Instant::now(), tries: 0 });
        let code = format!("{}-{}", &code[..4], &code[4..]);
        let link = format!("http://127.0.0.1:{}/pair#{code}", self.profile.folder.port());
        Ok(PairingCode { code, link, minutes: CODE_LIFE.as_secs() / 60 })
    }

    pub(crate) fn pair(&self, caller: &Caller, request: PairRequest) -> Result<Paired> {
        let origin = caller.origin.clone().ok_or_else(|| Error::invalid("only a browser can be paired"))?;
        let typed: String = request.code.chars().filter(char::is_ascii_alphanumeric).collect();
        let is_right = |code: &mut Code| {
            code.tries = code.tries.saturating_add(1);
            code.tries <= CODE_TRIES
                && code.made.elapsed() < CODE_LIFE
                && code.hash == hash(&typed.to_ascii_uppercase())
        };
        if self.code.lock().take_if(is_right).is_none() {
            return Err(Error::invalid(
                "this code is wrong or used up. Get a new one under Settings › Browsers (`privet pair`)",
            ));
        }
        let (id, token) = (random::secret(), random::secret());
        let name = tidy(clip(&request.name, 80));
        let credential = Credential { id: id.clone(), hash: hash(&token), name, origin, time: self.profile.now() };
        self.profile.store.add_credential(&credential)?;
        self.paired.write().push(credential);
        Ok(Paired { id, token })
    }

    /// Shows a browser, before it sends its credential, that this is the Privet it was paired with: the hex HMAC-SHA-256
    /// of `"{port} {nonce}"` under the SHA-256 of the credential. The port in it defeats a relay from another port.
    pub(crate) fn prove(&self, challenge: Challenge) -> Result<String> {
        let paired = self.paired.read();
        let known = paired.iter().find(|known| known.id == challenge.id).ok_or(Error::Denied)?;
        let mac = Hmac::<Sha256>::new_from_slice(&known.hash).map_err(Error::failed)?;
        Ok(hex(&mac
            .chain_update(format!("{} {}", self.profile.folder.port(), challenge.nonce))
            .finalize()
            .into_bytes()))
    }

    pub(crate) fn paired_browsers(&self, caller: &Caller) -> Result<Vec<PairedBrowser>> {
        let view = |known: &Credential| PairedBrowser {
            id: known.id.clone(),
            name: known.name.clone(),
            is_extension: Caller::is_extension_origin(&known.origin),
            is_this_one: Some(&known.id) == caller.browser.as_ref(),
            time: known.time,
        };
        Ok(self.paired.read().iter().map(view).collect())
    }

    pub(crate) fn revoke_browser(&self, Revocation { id }: Revocation) -> Result<()> {
        self.paired.write().retain(|known| known.id != id);
        Ok(self.profile.store.revoke_credential(&id)?)
    }
}
