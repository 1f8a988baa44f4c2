//! Which searches on a listed engine Privet can answer in its place.

use privet_model::Address;

/// The parameters by which engines choose images, news and the like, each with its values for web results.
const KINDS: &[(&str, &[&str])] = &[
    ("ia", &["web"]),
    ("iar", &["web"]),
    ("iax", &[]),
    ("iaxm", &[]),
    ("tbm", &[]),
    ("udm", &["14"]),
    ("cat", &["web"]),
];
/// Other engines have these words in parameters that serve other ends too.
const OTHER_KINDS: &[&str] = &["images", "news", "videos", "maps"];

/// Other kinds of search stay with the engine: Privet sends people there when its own engines lack that kind.
pub(super) fn web_query(address: &str) -> Option<String> {
    let address = Address::parse_web(address).ok()?;
    let is_other_kind = |name: &str, value: &str| match KINDS.iter().find(|(known, _)| *known == name) {
        Some((_, web)) => !value.is_empty() && !web.contains(&value),
        None => matches!(name, "t" | "fmt") && OTHER_KINDS.contains(&value),
    };
    address.search_terms().filter(|_| !address.url().query_pairs().any(|(name, value)| is_other_kind(&name, &value)))
}

#[cfg(test)]
mod tests {
    use privet_model::query::builtin_bangs;

    use super::*;

    #[test]
    fn only_searches_of_the_web_are_taken_over() {
        for address in ["https://duckduckgo.com/?q=news&t=ffab&ia=web", "https://www.google.com/search?q=news&udm=14"] {
            assert_eq!(web_query(address).as_deref(), Some("news"));
        }
        let own = builtin_bangs().iter().find(|bang| bang.0 == "gi").unwrap().2;
        for address in [own, "https://duckduckgo.com/?q={q}&iar=news", "https://www.qwant.com/?q={q}&t=images"] {
            assert_eq!(web_query(&address.replace("{q}", "cats")), None, "{address}");
        }
    }
}
