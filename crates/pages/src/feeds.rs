//! Feeds (RSS, Atom and JSON Feed), the links to them on a page, and lists of them (OPML).

use feed_rs::model::{Entry, Text};
use jiff::Timestamp;
use privet_model::Address;
use privet_model::text::{clip, tidy};
use quick_xml::events::Event;
use url::Url;

use crate::Page;

/// From one feed; the oldest are dropped.
pub const MOST_ITEMS: usize = 300;
/// In bytes, of a title or a summary.
const LONGEST_TEXT: usize = 300;
const LONGEST_MARKUP: usize = 4000;
const FEED_LINKS: &str =
    "link[rel~=alternate i][href]:is([type*='rss+xml' i], [type*='atom+xml' i], [type*='feed+json' i])";

#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
pub enum FeedError {
    #[error("it is neither a web page nor a feed")]
    NotAFeed,
    #[error("the feed is damaged or cut off")]
    Damaged,
    #[error("this is not a list of feeds; export your subscriptions from your feed reader as OPML")]
    NotOpml,
    #[error("the list of feeds is damaged or cut off; export it again from your feed reader")]
    DamagedOpml,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Feed {
    pub title: String,
    /// Newest first, where the feed gives times.
    pub items: Vec<Item>,
}

#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Item {
    pub address: Address,
    pub title: String,
    /// Plain text, and empty where the feed has none.
    pub summary: String,
    pub published: Option<Timestamp>,
}

impl Feed {
    /// Servers give feeds all sorts of content types, so the content alone decides.
    pub fn parse(bytes: &[u8], address: &Url) -> Result<Self, FeedError> {
        use feed_rs::parser::{Builder, ParseErrorKind, ParseFeedError};
        let parser = Builder::new().base_uri(Some(address.as_str())).id_generator(|_, _, _| String::new()).build();
        let feed = parser.parse(bytes).map_err(|error| match error {
            ParseFeedError::ParseError(ParseErrorKind::NoFeedRoot) | ParseFeedError::JsonSerde(_) => {
                FeedError::NotAFeed
            }
            _ => FeedError::Damaged,
        })?;
        let mut entries = feed.entries;
        entries.sort_by_key(|entry| std::cmp::Reverse(entry.published.or(entry.updated)));
        let items = entries.into_iter().filter_map(|entry| item(entry, address)).take(MOST_ITEMS).collect();
        Ok(Self { title: feed.title.as_ref().map(title).unwrap_or_default(), items })
    }
}

fn item(entry: Entry, feed: &Url) -> Option<Item> {
    let pages = entry
        .links
        .iter()
        .filter(|link| link.target.is_none() && link.rel.as_deref().is_none_or(|rel| rel == "alternate"));
    let linked = pages.filter_map(|link| Address::parse_web(feed.join(link.href.trim()).ok()?.as_str()).ok()).next();
    // In RSS the id may be the only link.
    let address = linked.or_else(|| Address::parse_web(&entry.id).ok())?;
    let body = entry.summary.map(|summary| summary.content).or(entry.content.and_then(|content| content.body));
    let summary = plain(&body.unwrap_or_default());
    // A short post has no title.
    let (title, summary) = match entry.title.as_ref().map(title).filter(|title| !title.is_empty()) {
        Some(title) => (title, summary),
        None => (summary, String::new()),
    };
    let published = entry.published.or(entry.updated).and_then(|time| Timestamp::from_second(time.timestamp()).ok());
    (!title.is_empty()).then_some(Item { address, title, summary, published })
}

/// RSS does not say whether a title is HTML. `Vec<T>` must stay, and `&#8217;` must not.
fn title(text: &Text) -> String {
    let is_markup = text.content_type.as_str().contains("html") && text.content.contains("</");
    plain(&if is_markup { text.content.clone() } else { text.content.replace('<', "&lt;") })
}

fn plain(html: &str) -> String {
    let fragment = dom_query::Document::fragment(clip(html, LONGEST_MARKUP));
    fragment.select(crate::document::NOT_PROSE).remove();
    clip(&tidy(&fragment.root().formatted_text()), LONGEST_TEXT).into()
}

impl Page {
    /// The first feed that the page names as its own, comments aside.
    pub fn feed(&self) -> Option<Address> {
        let links = self.dom.select(FEED_LINKS);
        let is_of_comments = |link: &&dom_query::NodeRef| {
            ["title", "href"].iter().any(|name| link.attr_or(name, "").to_lowercase().contains("comments"))
        };
        links.nodes().iter().filter(|link| !is_of_comments(link)).find_map(|link| self.resolve(&link.attr("href")?))
    }
}

/// The address of each feed in an OPML file, as written, whatever its folder.
pub fn subscriptions(opml: &str) -> Result<Vec<String>, FeedError> {
    let mut reader = quick_xml::Reader::from_str(opml);
    let (mut feeds, mut is_opml) = (Vec::new(), false);
    loop {
        match reader.read_event() {
            Ok(Event::Start(tag) | Event::Empty(tag)) if !is_opml => {
                is_opml = tag.name().as_ref().eq_ignore_ascii_case("opml");
                if !is_opml {
                    return Err(FeedError::NotOpml);
                }
            }
            Ok(Event::Start(tag) | Event::Empty(tag)) => {
                let named = |name| tag.attributes().flatten().find(|it| it.key.as_ref().eq_ignore_ascii_case(name));
                let is_feed = named("type").is_none_or(|kind| kind.value.eq_ignore_ascii_case("rss"));
                let address = named("xmlUrl").or(named("url").filter(|_| is_feed));
                // Exports often leave a bare & in an address.
                feeds.extend(address.map(|found| {
                    quick_xml::escape::unescape(&found.value).map_or_else(|_| found.value.to_string(), String::from)
                }));
            }
            Ok(Event::End(tag)) if tag.name().as_ref().eq_ignore_ascii_case("opml") => return Ok(feeds),
            Ok(Event::Eof) | Err(_) => return Err(if is_opml { FeedError::DamagedOpml } else { FeedError::NotOpml }),
            Ok(_) => {}
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(text: &str) -> Result<Feed, FeedError> {
        Feed::parse(text.as_bytes(), &"https://kiln.example/feed".parse().unwrap())
    }

    #[test]
    fn each_format_gives_the_same_item() {
        for text in [
            r#"<rss version="2.0"><channel><title>Kiln</title><item><title>Ann&amp;#8217;s Vec&lt;T&gt;</title>
               <comments>https://talk.example/1</comments><link>/ash?utm_source=rss</link>
               <description><![CDATA[<p>Wood <b>ash</b></p><p>melts.<script>x()</script>]]></description>
               <pubDate>Fri, 01 Jan 2027 10:00:00 GMT</pubDate></item><item><title>No link</title></item></channel></rss>"#,
            r#"<feed xmlns="http://www.w3.org/2005/Atom"><title>Kiln</title><entry><title>Ann’s Vec&lt;T&gt;</title>
               <link rel="enclosure" href="/a.mp3"/><link href="ash"/><content>Wood ash melts.</content>
               <updated>2027-01-01T10:00:00Z</updated></entry></feed>"#,
            r#"{"version": "https://jsonfeed.org/version/1.1", "title": "Kiln", "items": [{"id": "1", "title": "Ann’s Vec<T>",
               "url": "https://kiln.example/ash", "content_text": "Wood ash melts.", "date_published": "2027-01-01T10:00:00Z"},
               {"id": "2", "title": "A file", "url": "file:///notes.txt"}]}"#,
        ] {
            let item = Item {
                address: Address::parse("https://kiln.example/ash").unwrap(),
                title: "Ann’s Vec<T>".into(),
                summary: "Wood ash melts.".into(),
                published: "2027-01-01T10:00:00Z".parse().ok(),
            };
            assert_eq!(parse(text), Ok(Feed { title: "Kiln".into(), items: vec![item] }), "{text}");
        }
    }

    #[test]
    fn pages_and_broken_feeds_are_told_apart() {
        for text in ["<!doctype html><html lang=en><title>Kiln</title>", "", "{}", "%PDF-1.4"] {
            assert_eq!(parse(text), Err(FeedError::NotAFeed), "{text}");
        }
        assert_eq!(parse(r#"<rss version="2.0"><channel><item><title>Ash</item>"#), Err(FeedError::Damaged));
    }

    #[test]
    fn a_page_names_its_feed() {
        let html = "<link rel=alternate type=application/rss+xml title='Comments' href=/c>\
                    <link rel=alternate hreflang=de href=/de><link rel=Alternate type=application/atom+xml href=atom.xml>";
        let feed = Page::parse(html, Some("https://kiln.example/blog/")).unwrap().feed();
        assert_eq!(feed.unwrap().as_str(), "https://kiln.example/blog/atom.xml");
    }

    #[test]
    fn opml_gives_the_feeds_in_all_its_folders() {
        let opml = r#"<?xml version="1.0"?><opml version="2.0"><body><outline text="Craft">
            <outline xmlUrl="https://a.example/?x=1&amp;y=2"/></outline><outline xmlurl="https://b.example/?x&y"></outline></body></opml>"#;
        assert_eq!(subscriptions(opml).unwrap(), ["https://a.example/?x=1&y=2", "https://b.example/?x&y"]);
        assert_eq!(subscriptions(&opml[..120]), Err(FeedError::DamagedOpml));
        let older =
            r#"<opml><outline url="https://a.example/"/><outline type="link" url="https://b.example/"/></opml>"#;
        assert_eq!(subscriptions(older).unwrap(), ["https://a.example/"]);
        assert_eq!(subscriptions("<html><a href=x>"), Err(FeedError::NotOpml));
    }
}
