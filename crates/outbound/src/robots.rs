//! Fetching from one site as its robots.txt allows.

use std::time::Duration;

use texting_robots::Robot;
use url::{Host, Url};

use crate::client::{Redirects, stays_on_site};
use crate::{Client, Fetch, Fetched, Ledger, OutboundError, Outgoing, Purpose};

const AGENT: &str = "Privet";
/// RFC 9309 asks that at least this much be read.
const LARGEST_RULES: usize = 512 << 10;
const SHORTEST_PAUSE: Duration = Duration::from_secs(1);

pub struct Robots {
    site: Url,
    rules: Robot,
}

impl Client {
    /// RFC 9309 follows its redirects to other hosts too, and applies what it finds to the first.
    pub async fn fetch_robots(&self, ledger: &dyn Ledger, site: &Url) -> Result<Fetched, OutboundError> {
        let url = site.join("/robots.txt").map_err(|_| OutboundError::LeftSite)?;
        let fetch = Fetch { limit: LARGEST_RULES, ..Fetch::get(url) };
        self.fetch_following(Redirects::NotInwards, ledger, Purpose::Watch, fetch).await
    }

    /// Waits first. A redirect to a page that the rules forbid is not followed.
    pub async fn crawl(&self, ledger: &dyn Ledger, robots: &Robots, fetch: Fetch) -> Result<Fetched, OutboundError> {
        tokio::time::sleep(robots.pause()).await;
        self.fetch(&Allowed(robots, ledger), Purpose::Watch, fetch).await
    }
}

impl Robots {
    /// A missing file allows everything. A server's error allows nothing.
    pub fn of(site: &Url, reply: &Fetched) -> Result<Self, OutboundError> {
        let rules = match reply.status {
            200..300 => &reply.body[..],
            400..500 if reply.status != 429 => b"",
            status => return Err(OutboundError::Status(status)),
        };
        Ok(Self { site: site.clone(), rules: Robot::new(AGENT, rules).map_err(|_| OutboundError::CutOff)? })
    }

    /// Whether these are the rules of that address's site.
    pub fn covers(&self, url: &Url) -> bool {
        stays_on_site(&self.site, url)
    }

    /// Never for another site.
    pub fn allows(&self, url: &Url) -> bool {
        self.covers(url) && self.rules.allowed(url.as_str())
    }

    /// Between two requests. A site on this machine needs none unless it asks.
    pub fn pause(&self) -> Duration {
        let asked = self.rules.delay.and_then(|seconds| Duration::try_from_secs_f32(seconds).ok()).unwrap_or_default();
        if matches!(self.site.host(), Some(Host::Ipv4(ip)) if ip.is_loopback()) {
            asked
        } else {
            asked.max(SHORTEST_PAUSE)
        }
    }
}

struct Allowed<'a>(&'a Robots, &'a dyn Ledger);

impl Ledger for Allowed<'_> {
    fn record(&self, outgoing: &Outgoing) -> Result<(), String> {
        match outgoing.text.parse().is_ok_and(|url| self.0.allows(&url)) {
            true => self.1.record(outgoing),
            false => Err("the site's robots.txt forbids it".into()),
        }
    }
}
