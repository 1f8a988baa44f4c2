//! Where a link on a results page really leads.

use dom_query::NodeRef;
use privet_model::Address;
use url::{Url, form_urlencoded};

/// How far above its link a result may note its address.
const NOTE_LEVELS: usize = 4;

/// None for the engine's own pages, and for links through an advertiser's click counter.
pub(super) fn of(link: &NodeRef, page: &Url) -> Option<Address> {
    let mut target = Address::parse_web(page.join(&link.attr("href")?).ok()?.as_str()).ok()?;
    if is_of_engine(&target, page) && !target.is_advertisement() {
        target = wrapped(target.url()).or_else(|| noted(link, &target, page)).unwrap_or(target);
    }
    (!is_on_page_host(&target, page) && !is_other_tab(&target, page) && !target.is_advertisement()).then_some(target)
}

/// The same search among images or videos, which some engines have on a host of its own.
fn is_other_tab(target: &Address, page: &Url) -> bool {
    is_of_engine(target, page) && target.url().path().starts_with("/search") && target.url().query().is_some()
}

fn page_host(page: &Url) -> &str {
    page.host_str().unwrap_or_default().trim_start_matches("www.")
}

fn is_on_page_host(target: &Address, page: &Url) -> bool {
    target.site() == page_host(page) && target.url().port() == page.port()
}

/// On the page's host or one below it, as `r.search.yahoo.com` is.
fn is_of_engine(target: &Address, page: &Url) -> bool {
    let host = page_host(page);
    // A country's engine may count its clicks at the main one.
    let above = host.split_once('.').map(|(_, above)| above).filter(|above| above.matches('.').count() >= 2);
    target.site() == host || target.site().ends_with(&format!(".{}", above.unwrap_or(host)))
}

/// A redirect carries its target as a parameter, or as a step of its path such as `/RU=https%3a…/`.
fn wrapped(redirect: &Url) -> Option<Address> {
    let steps = redirect.path_segments()?.flat_map(|step| form_urlencoded::parse(step.as_bytes()));
    redirect.query_pairs().chain(steps).find_map(|(_, value)| Address::parse_web(&value).ok())
}

/// Where the redirect is encrypted, the result often has its address in an attribute.
fn noted(link: &NodeRef, redirect: &Address, page: &Url) -> Option<Address> {
    const SHORTEST_CIPHER: usize = 32;
    let is_cipher = |value: &str| value.len() >= SHORTEST_CIPHER && !value.contains(' ');
    redirect.url().query_pairs().next().filter(|(_, value)| is_cipher(value))?;
    let attributes = std::iter::once(*link).chain(link.ancestors_it(Some(NOTE_LEVELS))).flat_map(|node| node.attrs());
    let notes = attributes.filter(|attribute| !["itemtype", "xmlns"].contains(&&*attribute.name.local));
    notes.filter_map(|note| Address::parse_web(&note.value).ok()).find(|target| !is_of_engine(target, page))
}
