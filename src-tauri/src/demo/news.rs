//! The sample person's feeds and watched pages. Their sites do not exist, so each is stored as if just checked.

use anyhow::{Context, Result};
use jiff::tz::TimeZone;
use jiff::{SignedDuration, ToSpan};
use privet_model::{Address, Fingerprint, PageId};
use privet_pages::changes::difference;
use privet_pages::feeds::Item;
use privet_store::calendar::Crawled;
use privet_store::links::LinkSource;
use serde::Deserialize;
use serde_json::json;

use super::{Sample, page_address};

#[derive(Deserialize)]
struct News {
    feeds: Vec<Feed>,
    listings: Vec<Listing>,
}

#[derive(Deserialize)]
struct Feed {
    site: String,
    title: String,
    /// The newest first, each a title, a bar and a summary.
    posts: Vec<String>,
}

/// A page of events, with one line that has changed since the check before.
#[derive(Deserialize)]
struct Listing {
    site: String,
    title: String,
    before: String,
    now: String,
    events: Vec<Event>,
}

#[derive(Deserialize)]
struct Event {
    name: String,
    in_days: i64,
    hour: i8,
    place: String,
}

pub(super) async fn follow(sample: &Sample) -> Result<()> {
    let News { feeds, listings } = serde_json::from_str(include_str!("../../demo/news.json"))?;
    for feed in feeds {
        follow_feed(sample, feed).await?;
    }
    for (hours_ago, listing) in (20..).zip(listings) {
        read_and_watch(sample, listing, hours_ago).await?;
    }
    Ok(())
}

async fn follow_feed(sample: &Sample, Feed { site, title, posts }: Feed) -> Result<()> {
    let page = watch(sample, &Address::parse(&format!("https://{site}/feed.xml"))?, &title, true).await?;
    let item = |(number, post): (i64, &String)| {
        let (title, summary) = post.split_once(" | ").context("a post has no summary")?;
        let published = Some(sample.now - SignedDuration::from_hours(5 + 20 * number));
        let address = Address::parse(&page_address(&site, title))?;
        Ok(Item { address, title: title.into(), summary: summary.into(), published })
    };
    let items = (0..).zip(&posts).map(item).collect::<Result<Vec<_>>>()?;
    Ok(sample.privet.person.profile.store.add_links(LinkSource::Feed(page), &items, sample.now)?)
}

async fn read_and_watch(sample: &Sample, listing: Listing, hours_ago: i64) -> Result<()> {
    let Listing { site, title, before, now, events } = listing;
    let (address, today) =
        (Address::parse(&format!("https://{site}/events"))?, sample.now.to_zoned_datetime(TimeZone::system()));
    let mut html = format!("<title>{title}</title><h1>{title}</h1><p>{before}</p>");
    for Event { name, in_days, hour, place } in events {
        let start = today.date().checked_add(in_days.days())?.at(hour, 0, 0, 0);
        html += &format!(
            "<p class=h-event><b class=p-name>{name}</b>, <time class=dt-start datetime={start}>{}</time>, \
             <span class=p-location>{place}</span></p>",
            start.strftime("%-d %B at %H:%M")
        );
    }
    let report = json!({
        "time": (sample.now - SignedDuration::from_hours(hours_ago)).as_millisecond(),
        "engagement": { "ticks": 30, "scrolls": 12, "copied": true },
        "content": { "title": title, "referrer": "", "html": html, "links": [], "signed_in": false },
    });
    sample.call("from_page_reading", json!({ "url": address, "via": "extension", "input": report })).await?;

    let page = watch(sample, &address, &title, false).await?;
    let (store, change) = (&sample.privet.person.profile.store, difference(&before, &now));
    let crawled = Crawled { page: Some(page), text: Some(now), ..Crawled::default() };
    Ok(store.set_crawled(page, Fingerprint::of(&address), &crawled, &change, sample.now)?)
}

async fn watch(sample: &Sample, address: &Address, title: &str, is_feed: bool) -> Result<PageId> {
    sample.call("watch_site", json!({ "url": address, "only_feed": is_feed })).await?;
    let person = &sample.privet.person;
    let page = person.learner.mention(address, title, "")?;
    for mut site in person.profile.store.watched_sites()?.into_iter().filter(|site| site.page == page) {
        (site.checked, site.feed) = (Some(sample.now), is_feed.then(|| site.url.clone()));
        person.profile.store.update_watched(&site)?;
    }
    Ok(page)
}
