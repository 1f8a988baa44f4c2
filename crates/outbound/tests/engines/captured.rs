//! Replies that the real engines sent. They are the engines' own text, so they are kept outside the repository.

use std::path::PathBuf;

use privet_outbound::EngineKind::{self, *};
use privet_outbound::FailureKind::{self, *};

use crate::support::*;

enum Holds {
    /// The number of results, whether more follow, and the number of upstream engines that failed.
    Results(usize, bool, usize),
    Fails(FailureKind),
}

const CAPTURED: [(&str, EngineKind, u16, Holds); 15] = [
    ("brave.html", Brave, 200, Holds::Results(20, true, 0)),
    ("brave_captcha_429.excerpt.html", Brave, 429, Holds::Fails(Blocked)),
    ("ddg_403.excerpt.html", Duckduckgo, 403, Holds::Fails(Blocked)),
    ("ddg_html.html", Duckduckgo, 200, Holds::Results(9, true, 0)),
    ("ddg_lite.excerpt.html", Duckduckgo, 200, Holds::Results(2, true, 0)),
    ("ddg_lite_challenge.html", Duckduckgo, 202, Holds::Fails(Blocked)),
    ("ddg_no_results.excerpt.html", Duckduckgo, 200, Holds::Results(0, false, 0)),
    ("mwmbl_v1.excerpt.json", Mwmbl, 200, Holds::Results(2, false, 0)),
    ("wikipedia_search.json", Wikipedia, 200, Holds::Results(1, true, 0)),
    ("searxng/json-disabled.html", Searxng, 403, Holds::Fails(Refused)),
    ("searxng/layout-changed.json", Searxng, 200, Holds::Results(0, false, 0)),
    ("searxng/ok.json", Searxng, 200, Holds::Results(20, true, 0)),
    ("searxng/unresponsive-429-german.json", Searxng, 200, Holds::Fails(Unreachable)),
    ("searxng/unresponsive-429.json", Searxng, 200, Holds::Fails(Unreachable)),
    ("searxng/unresponsive-timeout.json", Searxng, 200, Holds::Results(20, true, 1)),
];

#[tokio::test]
#[ignore = "needs the captured replies in PRIVET_SHARED"]
async fn shared_captured_replies_are_read_correctly() {
    let folder = PathBuf::from(std::env::var_os("PRIVET_SHARED").unwrap()).join("data/engine-replies");
    for (name, kind, status, holds) in CAPTURED {
        match (read(kind, reply(status, "", std::fs::read(folder.join(name)).unwrap())).await, holds) {
            (Err(failure), Holds::Fails(expected)) => assert_eq!(failure.kind, expected, "{name}"),
            (Ok(answer), Holds::Results(count, more, failed)) => {
                let found = (answer.results.len(), answer.next.is_some(), answer.upstream_failures.len());
                assert_eq!(found, (count, more, failed), "{name}");
                let dated = answer.results.iter().filter(|result| answer.extras.details(&result.address).is_some());
                let beside = (dated.count(), answer.extras.suggestions.len(), answer.extras.infobox.is_some());
                println!("{name}: {beside:?} {:?} {:?}", answer.extras.suggestions, answer.extras.infobox);
                match name {
                    "brave.html" => assert!(beside.0 >= 4 && beside.1 > 0 && beside.2),
                    "ddg_html.html" => assert_eq!(beside.0, 6),
                    _ => {}
                }
                for result in answer.results {
                    println!("{name}: {} | {} | {}", result.address, result.title, result.content);
                    let (site, text) = (result.address.site(), format!("{} {}", result.title, result.content));
                    assert!(result.title != site && result.content.len() > 20, "{name}: {result:?}");
                    assert!(
                        !site.contains(kind.name()) && !text.contains("</") && !text.contains("&amp;"),
                        "{result:?}"
                    );
                }
            }
            (outcome, _) => panic!("{name}: {outcome:?}"),
        }
    }
}
