//! A rule's subject where that is not simply a site: a match pattern or an expression as uBlacklist writes them, or a
//! page with all below it, such as `example.org/blog`.

use percent_encoding::percent_decode_str;
use privet_model::{Address, Site};

use super::condition::{Condition, take};

const LONGEST: usize = 4_000;

#[derive(Debug)]
pub struct Pattern {
    /// As it was written, without a comment.
    pub text: String,
    /// It starts with `@`, and lets through what other rules would catch.
    pub is_exception: bool,
    place: Option<Place>,
    condition: Option<Condition>,
}

#[derive(Debug)]
struct Place {
    /// `None` is any, here and for the site.
    scheme: Option<String>,
    site: Option<Site>,
    has_subdomains: bool,
    /// Any one of them must match the path with its query. A `*` stands for any text.
    paths: Vec<String>,
}

impl Pattern {
    pub fn parse(line: &str) -> Option<Self> {
        let line = Some(line.trim()).filter(|line| line.len() <= LONGEST)?;
        let mut rest = line;
        let is_exception = take(&mut rest, "@");
        let place = Place::read(&mut rest);
        let condition = match place.is_none() || take(&mut rest, "@if") {
            true => Some(Condition::read(&mut rest)?),
            false => None,
        };
        let text = line[..line.len() - rest.len()].trim_end().into();
        (rest.trim().is_empty() || take(&mut rest, "#")).then_some(Self { text, is_exception, place, condition })
    }

    pub fn matches(&self, address: &Address, title: &str) -> bool {
        self.place.as_ref().is_none_or(|place| place.holds(address))
            && self.condition.as_ref().is_none_or(|condition| condition.holds(address, title))
    }

    /// The site, or public suffix, that all its matches are on.
    pub fn site(&self) -> Option<&Site> {
        self.place.as_ref()?.site.as_ref()
    }

    /// Its [`Pattern::site`], if it matches all of that with every subdomain.
    pub fn whole_site(&self) -> Option<&Site> {
        let is_whole = |place: &Place| place.scheme.is_none() && place.has_subdomains && place.paths == ["/*"];
        self.site().filter(|_| self.condition.is_none() && self.place.as_ref().is_some_and(is_whole))
    }
}

impl Place {
    /// Takes it off the start of `rest`, if it is there.
    fn read(rest: &mut &str) -> Option<Self> {
        let text = rest.trim_start();
        let word = text.split([' ', '\t', '#']).next()?;
        let (scheme, address) = word.split_once("://").map_or((None, word), |(scheme, rest)| (Some(scheme), rest));
        let (host, path) = address.split_at(address.find('/')?);
        let name = host.strip_prefix("*.").unwrap_or(host);
        let is_name =
            name.chars().all(|c| c.is_alphanumeric() || ".-_".contains(c)) && (scheme.is_some() || name.contains('.'));
        let site = if host == "*" { None } else { Some(Site::parse(name).ok().filter(|_| is_name)?) };
        let path = decoded(path);
        let paths = match scheme {
            None if !path.contains('*') => {
                ["", "/*", "?*"].map(|below| format!("{}{below}", path.trim_end_matches('/'))).into()
            }
            _ => vec![path],
        };
        let scheme = scheme.filter(|&scheme| scheme != "*").map(str::to_ascii_lowercase);
        if scheme.as_deref().is_some_and(|scheme| !matches!(scheme, "http" | "https")) {
            return None;
        }
        *rest = &text[word.len()..];
        Some(Self { scheme, site, has_subdomains: name != host, paths })
    }

    fn holds(&self, address: &Address) -> bool {
        let (url, host) = (address.url(), address.site());
        let is_on = |site: &Site| if self.has_subdomains { site.encloses(host) } else { site.as_str() == host };
        if !address.is_web() || !self.site.as_ref().is_none_or(is_on) {
            return false;
        }
        let path = decoded(&url[url::Position::BeforePath..url::Position::AfterQuery]);
        self.scheme.as_ref().is_none_or(|scheme| scheme == url.scheme())
            && self.paths.iter().any(|glob| fits(glob, &path))
    }
}

fn decoded(path: &str) -> String {
    percent_decode_str(path).decode_utf8_lossy().into()
}

fn fits(glob: &str, text: &str) -> bool {
    let mut pieces = glob.split('*');
    let Some(rest) = text.strip_prefix(pieces.next().unwrap_or_default()) else { return false };
    let Some(last) = pieces.next_back() else { return rest.is_empty() };
    pieces.try_fold(rest, |rest, piece| Some(rest.split_once(piece)?.1)).is_some_and(|rest| rest.ends_with(last))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn patterns_match_what_their_writers_mean() {
        for (pattern, caught, spared) in [
            ("*://*.a.example/*", "http://x.a.example/p", "http://nota.example/"),
            ("*://a.example/* # one host", "https://www.a.example/p", "https://x.a.example/"),
            ("http://a.example/*", "http://a.example/", "https://a.example/"),
            ("*://a.example/", "https://a.example/", "https://a.example/p"),
            ("*://*.a.example/*/tags/*", "https://a.example/en/tags/tea", "https://a.example/tags/tea"),
            ("*://*/*?ref=spam", "https://b.example/p?ref=spam", "https://b.example/p"),
            ("*://*.cn/*", "https://a.com.cn/", "https://cn.example/"),
            ("a.example/@zoë", "https://a.example/@zo%C3%AB/1", "https://a.example/@zoëy"),
            (r"/^https:\/\/[^/]*pinterest\./", "https://de.pinterest.example/", "https://a.example/pinterest."),
            (r"/a\.example\/#1/i # note", "https://A.example/#1", "https://a.example/"),
            ("title/TEA pots/i", "https://a.example/", ""),
            (r#"host $= ".example" & !(path ^= '/ok' | scheme="http")"#, "https://a.example/", "https://a.example/ok"),
            (r#"*://a.example/* @if(title *= "POTS" i)"#, "https://a.example/", "https://b.example/"),
        ] {
            let parsed = Pattern::parse(pattern).expect(pattern);
            let matches = |url: &str| Address::parse(url).is_ok_and(|address| parsed.matches(&address, "Tea pots"));
            assert!(matches(caught) && !matches(spared), "{pattern}");
            assert!(Pattern::parse(&parsed.text).is_some_and(|again| again.text == parsed.text), "{pattern}");
        }
    }

    #[test]
    fn what_cannot_be_applied_as_written_is_no_pattern() {
        let nested = format!("{}/a/{}", "(".repeat(1000), ")".repeat(1000));
        for line in ["*://www.a.*/*", "/a(?!b)/", r#"$site = "google""#, "*://a.example/* and more", "//", "@", &nested]
        {
            assert!(Pattern::parse(line).is_none(), "{line}");
        }
    }
}
