//! The one address of a page that has many: in a playlist, at a position, shared, on a phone, or in a cache.

use std::sync::LazyLock;

use url::{Position, Url};

use super::clean::drop_parameters;
use super::site::{Site, is_of_brand};
use crate::Address;

/// Rises with each change to these rules, so that stored pages are brought in line.
pub const SPELLING_RULES: u32 = 1;
/// Of caches within caches.
const DEEPEST: usize = 4;
const ARCHIVES: [&str; 5] = ["web.archive.org", "archive.today", "archive.ph", "archive.is", "archive.md"];
/// Their `m.` and `mobile.` hosts show the same pages.
const WITH_MOBILE_HOSTS: [&str; 7] =
    ["facebook.com", "imdb.com", "reddit.com", "twitter.com", "wikipedia.org", "wiktionary.org", "youtube.com"];

struct Rule {
    site: &'static str,
    path: &'static str,
    names: Vec<&'static str>,
}

static RULES: LazyLock<Vec<Rule>> = LazyLock::new(|| {
    let rule = |line: &'static str| {
        let mut words = line.split(' ');
        Some(Rule { site: words.next()?, path: words.next()?, names: words.collect() })
    };
    include_str!("parameters.txt").lines().filter(|line| !line.starts_with('#')).filter_map(rule).collect()
});

fn is_on(host: &str, site: &str) -> bool {
    if site.contains('.') { Site::enclosing(host).any(|above| above == site) } else { is_of_brand(host, site) }
}

pub(super) fn of(address: &Address) -> Url {
    let originals =
        std::iter::successors(Some(address.clone()), |copy| Address::parse_web(&original(copy.url())?).ok());
    let mut url = originals.take(DEEPEST + 1).last().unwrap_or_else(|| address.clone()).0;
    let host = url.host_str().unwrap_or_default().to_owned();
    if let Some(video) = youtube_video(&url, &host) {
        return video;
    }
    if url.query().is_some() {
        let applies = |rule: &&Rule| (rule.site == "*" || is_on(&host, rule.site)) && url.path().starts_with(rule.path);
        let listed: Vec<_> = RULES.iter().filter(applies).flat_map(|rule| &rule.names).collect();
        drop_parameters(&mut url, |name, _| {
            let name = name.to_ascii_lowercase();
            listed.iter().any(|it| it.strip_suffix('*').map_or(name == **it, |start| name.starts_with(start)))
        });
    }
    if let Some(end) = url.path().find("/ref=").filter(|_| is_of_brand(&host, "amazon")) {
        url.set_path(&String::from(&url.path()[..end]));
    }
    if WITH_MOBILE_HOSTS.iter().any(|site| is_on(&host, site)) {
        let labels: Vec<_> = host.split('.').filter(|label| !matches!(*label, "m" | "mobile")).collect();
        // Fewer labels of a valid host are valid too.
        let _ = url.set_host(Some(&labels.join(".")));
    }
    url
}

/// The address of the page of which this is a copy.
fn original(url: &Url) -> Option<String> {
    let (host, rest) = (url.host_str()?, &url[Position::BeforePath..]);
    let with_scheme = |bare: &str| {
        if bare.starts_with("http") && bare.contains(":/") { bare.into() } else { format!("https://{bare}") }
    };
    let amp =
        |rest: &str| rest.strip_prefix("s/").map_or(format!("http://{rest}"), |secure| format!("https://{secure}"));
    let found = if ARCHIVES.contains(&host) {
        // The time of the copy comes first. With a `*` in it, this is a list of copies.
        let (time, page) = rest.strip_prefix("/web").unwrap_or(rest).strip_prefix('/')?.split_once('/')?;
        let is_copy = time == "newest" || (time.starts_with(|c: char| c.is_ascii_digit()) && !time.contains('*'));
        is_copy.then(|| with_scheme(page))?
    } else if host == "webcache.googleusercontent.com" {
        let (_, query) = url.query_pairs().find(|(name, _)| name == "q")?;
        let page = query.strip_prefix("cache:")?.split(' ').next()?;
        let is_id = |(id, _): &(&str, &str)| id.len() == 12 && !id.contains('.');
        with_scheme(page.split_once(':').filter(is_id).map_or(page, |(_, page)| page))
    } else if host.ends_with(".cdn.ampproject.org") {
        amp(rest.strip_prefix("/c/").or_else(|| rest.strip_prefix("/v/"))?)
    } else if let Some(name) = host.strip_suffix(".translate.goog") {
        let parts: Vec<_> = name.split("--").map(|part| part.replace('-', ".")).collect();
        format!("https://{}{rest}", parts.join("-"))
    } else {
        amp(rest.strip_prefix("/amp/").filter(|_| is_of_brand(host, "google"))?)
    };
    Url::parse(&found).is_ok_and(|page| page.domain().is_some_and(|host| host.contains('.'))).then_some(found)
}

fn youtube_video(url: &Url, host: &str) -> Option<Url> {
    if !["youtu.be", "youtube.com", "youtube-nocookie.com"].iter().any(|site| is_on(host, site)) {
        return None;
    }
    let id = match url.path().trim_matches('/').split_once('/') {
        Some(("shorts" | "live" | "embed" | "v", id)) => id.into(),
        None if host == "youtu.be" => url.path().trim_matches('/').into(),
        None if url.path() == "/watch" => url.query_pairs().find(|(name, _)| name == "v")?.1,
        _ => return None,
    };
    let is_id = id.len() == 11 && id.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    Url::parse(&format!("https://www.youtube.com/watch?v={id}")).ok().filter(|_| is_id && id != "videoseries")
}

#[cfg(test)]
mod tests {
    use crate::Address;

    fn kept(url: &str) -> String {
        Address::parse(url).unwrap().without_secrets().into()
    }

    #[test]
    fn a_page_is_kept_under_one_address() {
        let video = "youtube.com/watch?list=RD1&v=abcdefghijk&index=3&t=42s youtu.be/abcdefghijk?si=Zx81 \
            m.youtube.com/shorts/abcdefghijk www.youtube-nocookie.com/embed/abcdefghijk?start=9";
        let article = "web.archive.org/web/20200101000000id_/https://a-b.example/tea?id=7 \
            archive.ph/2020.01.01-101010/https://a-b.example/tea?id=7 www.google.de/amp/s/a-b.example/tea?id=7 \
            webcache.googleusercontent.com/search?q=cache:Ab3dEf6hIj9J:a-b.example/tea%3Fid%3D7+&cd=1 \
            a--b-example.cdn.ampproject.org/v/s/a-b.example/tea?id=7&amp_js_v=0.1 \
            a--b-example.translate.goog/tea?id=7&_x_tr_sl=de a-b.example/tea?id=7&guccounter=1";
        for (spellings, one) in [
            (video, "www.youtube.com/watch?v=abcdefghijk"),
            (article, "a-b.example/tea?id=7"),
            ("en.m.wikipedia.org/wiki/Tea?wprov=sfla1", "en.wikipedia.org/wiki/Tea"),
            ("x.com/tea/status/1?s=20&t=abc", "x.com/tea/status/1"),
            ("www.amazon.co.uk/Teapot/dp/B01/ref=sr_1_3?qid=1&sr=8-3", "www.amazon.co.uk/Teapot/dp/B01"),
        ] {
            for spelling in spellings.split(' ').chain([one]) {
                assert_eq!(kept(&format!("https://{spelling}")), format!("https://{one}"), "{spelling}");
            }
        }
    }

    #[test]
    fn what_names_a_page_stays() {
        let pages = "www.youtube.com/playlist?list=PL1 www.youtube.com/embed/videoseries?list=PL1 forum.example/t?t=42&s=20 \
            web.archive.org/web/2020*/a.example archive.ph/Ab3dE www.google.com/amp/about m.shop.example/?list=7";
        for page in pages.split(' ').map(|page| format!("https://{page}")) {
            assert_eq!(kept(&page), page);
        }
    }
}
