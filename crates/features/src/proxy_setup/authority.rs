//! The certificate authority for listed HTTPS sites. It can vouch for those names only, and not for long.
//!
//! It lives in files beside the database, so no backup holds it.

use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use jiff::{SignedDuration, Timestamp};
use privet_model::Site;
use privet_profile::Result;
use privet_store::files;
use rcgen::{
    BasicConstraints, CertificateParams, CidrSubnet, DistinguishedName, DnType, ExtendedKeyUsagePurpose,
    GeneralSubtree, IsCa, Issuer, KeyPair, KeyUsagePurpose, NameConstraints,
};
use serde::{Deserialize, Serialize};

use super::PROXY_HOST;

const LIFE: SignedDuration = SignedDuration::from_hours(90 * 24);
const SITE_LIFE: SignedDuration = SignedDuration::from_hours(7 * 24);
/// For clocks that are set back a little.
const SLACK: SignedDuration = SignedDuration::from_hours(1);
const KEY_FILE: &str = "authority.json";
const CERTIFICATE_FILE: &str = "authority.crt";

#[derive(Clone, Serialize, Deserialize)]
pub struct Authority {
    pub(super) name: String,
    pub(super) expires: Timestamp,
    /// The user has said that their browser trusts it. Until then no tunnel is opened.
    pub(super) installed: bool,
    certificate: String,
    sites: Vec<Site>,
    key: String,
}

/// The sites that an authority can be made for: those with names, and no public suffix.
pub(super) fn nameable(listed: &[Site]) -> Vec<Site> {
    let is_name = |site: &&Site| matches!(url::Host::parse(site.as_str()), Ok(url::Host::Domain(_)));
    let mut sites: Vec<_> = listed.iter().filter(is_name).filter(|site| !site.is_suffix()).cloned().collect();
    sites.sort();
    sites.dedup();
    sites
}

impl Authority {
    pub(super) fn new(sites: Vec<Site>, now: Timestamp) -> Result<Self, rcgen::Error> {
        let key = KeyPair::generate()?;
        let name = format!("Privet {} {}", now.strftime("%F"), &blake3::hash(key.public_key_raw()).to_hex()[..6]);
        let (expires, certificate) = (now + LIFE, String::new());
        let mut made = Self { name, expires, installed: false, certificate, sites, key: key.serialize_pem() };
        made.certificate = made.parameters().self_signed(&key)?.pem();
        Ok(made)
    }

    fn parameters(&self) -> CertificateParams {
        let mut parameters = parameters(&self.name, self.expires - LIFE, self.expires);
        parameters.is_ca = IsCa::Ca(BasicConstraints::Constrained(0));
        parameters.key_usages = vec![KeyUsagePurpose::KeyCertSign];
        let names = self.sites.iter().map(Site::as_str).chain([PROXY_HOST]);
        let all_addresses = [CidrSubnet::V4([0; 4], [0; 4]), CidrSubnet::V6([0; 16], [0; 16])];
        parameters.name_constraints = Some(NameConstraints {
            permitted_subtrees: names.map(|name| GeneralSubtree::DnsName(name.into())).collect(),
            excluded_subtrees: all_addresses.map(GeneralSubtree::IpAddress).into(),
        });
        parameters
    }

    pub(super) fn is_for(&self, sites: &[Site], now: Timestamp) -> bool {
        self.sites == sites && now < self.expires
    }

    pub fn covers(&self, host: &str) -> bool {
        host == PROXY_HOST || self.sites.iter().any(|site| site.covers(host))
    }

    /// A certificate for the host and its PKCS #8 key, both in DER.
    pub fn certify(&self, host: &str, now: Timestamp) -> Result<(Vec<u8>, Vec<u8>), rcgen::Error> {
        let key = KeyPair::generate()?;
        let mut parameters = parameters("Relayed by Privet", now, self.expires.min(now + SITE_LIFE));
        parameters.subject_alt_names = vec![rcgen::SanType::DnsName(host.trim_end_matches('.').try_into()?)];
        parameters.use_authority_key_identifier_extension = true;
        let issuer = Issuer::new(self.parameters(), KeyPair::from_pem(&self.key)?);
        Ok((parameters.signed_by(&key, &issuer)?.der().to_vec(), key.serialize_der()))
    }

    pub(super) fn file(folder: &Path) -> PathBuf {
        folder.join(CERTIFICATE_FILE)
    }

    /// One that cannot be read is as good as none: tunnels pass untouched until a new one is installed.
    pub(super) fn load(folder: &Path) -> Option<Self> {
        serde_json::from_slice(&std::fs::read(folder.join(KEY_FILE)).ok()?).ok()
    }

    pub(super) fn save(&self, folder: &Path) -> io::Result<()> {
        files::replace(&Self::file(folder), self.certificate.as_bytes())?;
        files::replace(&folder.join(KEY_FILE), &serde_json::to_vec(self)?)
    }

    /// Without its key, a copy that a browser still trusts can vouch for nothing new.
    pub(super) fn destroy(folder: &Path) -> io::Result<()> {
        let files = [KEY_FILE, CERTIFICATE_FILE].map(|name| folder.join(name));
        files.iter().filter(|file| file.exists()).try_for_each(std::fs::remove_file)
    }
}

fn parameters(name: &str, from: Timestamp, until: Timestamp) -> CertificateParams {
    let mut parameters = CertificateParams::default();
    parameters.distinguished_name = DistinguishedName::new();
    parameters.distinguished_name.push(DnType::CommonName, name);
    let moment =
        |time: Timestamp| rcgen::date_time_ymd(1970, 1, 1) + Duration::from_secs(time.as_second().unsigned_abs());
    (parameters.not_before, parameters.not_after) = (moment(from - SLACK), moment(until));
    parameters.extended_key_usages = vec![ExtendedKeyUsagePurpose::ServerAuth];
    parameters
}

#[cfg(test)]
mod tests {
    use super::*;

    fn sites(typed: &str) -> Vec<Site> {
        nameable(&typed.split(' ').map(|site| Site::parse(site).unwrap()).collect::<Vec<_>>())
    }

    #[test]
    fn an_authority_is_for_one_list_and_a_while() {
        let now = Timestamp::from_second(1_800_000_000).unwrap();
        let authority = Authority::new(sites("b.example a.example 192.0.2.1"), now).unwrap();
        assert!(authority.is_for(&sites("a.example b.example a.example [::1]"), now));
        assert!(
            !authority.is_for(&sites("a.example"), now) && !authority.is_for(&sites("a.example b.example"), now + LIFE)
        );
        assert!(authority.covers("www.a.example") && !authority.covers("c.example") && !authority.covers("192.0.2.1"));
    }
}
