//! Damaged replies, descriptions, queries and addresses, from a fixed seed. `PRIVET_FUZZ_ROUNDS` makes the search longer.

use std::collections::BTreeMap;

use privet_model::query::{Banged, List, Operators, bang, fuse, highlight};
use privet_model::{Address, SearchResult, Site};
use privet_outbound::{Answer, Engine, EngineKind, EngineSettings};
use rand::seq::IndexedRandom;
use rand::{RngExt, SeedableRng};
use rand_chacha::ChaCha8Rng;

use crate::support::*;

const SPLICES: &str = "\" \\ \\u \\ud83d \\udc00 \\u0000 \\u001b [ ] { } {q} , : null 1e999 -1 < </ <a> <!-- ]]> & &#0; &#x202e; \
    % %00 %ff %25 ? # #/ / // /../ @ ; = . - ! ！ * “ » site: OR www. İ ß ﬁ \u{301} \u{200d} \u{3000} 東 🫖 \0 \n \t";

struct Mutator(ChaCha8Rng);

impl Mutator {
    fn new() -> Self {
        Self(ChaCha8Rng::seed_from_u64(1))
    }

    fn bytes(&mut self, text: &str) -> Vec<u8> {
        let (random, splices): (_, Vec<_>) = (&mut self.0, SPLICES.split(' ').chain([" "]).collect());
        let mut bytes = text.as_bytes().to_vec();
        for _ in 0..random.random_range(1..5) {
            let [cut, copied] = [(); 2].map(|()| {
                let start = random.random_range(0..=bytes.len());
                start..bytes.len().min(start + random.random_range(0..8))
            });
            let splice = match random.random_bool(0.7) {
                true => splices.choose(random).unwrap().as_bytes().to_vec(),
                false => bytes[copied].to_vec(),
            };
            bytes.splice(cut, splice);
        }
        bytes
    }

    fn text(&mut self, text: &str) -> String {
        String::from_utf8_lossy(&self.bytes(text)).into()
    }
}

fn rounds() -> usize {
    std::env::var("PRIVET_FUZZ_ROUNDS").map_or(60, |rounds| rounds.parse().unwrap())
}

fn is_sound(answer: &Answer) -> bool {
    answer.results.iter().all(|SearchResult { address, title, content }| {
        let is_unsafe = |c: char| c.is_control() || c == '\u{202e}';
        address.is_web() && !title.is_empty() && !title.contains(is_unsafe) && !content.contains(is_unsafe)
    })
}

#[tokio::test]
async fn a_damaged_reply_gives_sound_results_or_a_failure() {
    let (mut mutator, server) = (Mutator::new(), Server::start([]).await);
    let mut asker = Asker::of(EngineKind::Searxng, &server);
    for (kind, sample) in SAMPLES {
        let mut answered = 0;
        for _ in 0..rounds() {
            let body = mutator.bytes(sample);
            server.send([ok(&body)]);
            asker.engine = Engine::new(settings(kind, &server), Default::default()).unwrap();
            if let Ok(answer) = asker.search("teapot").await {
                assert!(is_sound(&answer), "{answer:?} from {}", String::from_utf8_lossy(&body));
                answered += 1;
            }
        }
        assert!(answered > 0, "no damaged reply of {kind:?} got as far as its rows");
    }
}

#[tokio::test]
async fn a_damaged_description_gives_a_web_address_or_a_failure() {
    let description = r#"<OpenSearchDescription><Url type="text/html" template="/{searchTerms}"><Param name="n" value="{count}"/></Url>
        <Url type="text/xml" indexOffset="0" template="/rss?q={searchTerms}&amp;i={startIndex?}&amp;l={language}"/>"#;
    let (mut mutator, server) = (Mutator::new(), Server::start([]).await);
    let settings = EngineSettings { url: Some(server.url.clone()), ..settings(EngineKind::Description, &server) };
    let mut asker = Asker::new(settings.clone());
    for _ in 0..3 * rounds() {
        let body = mutator.text(description);
        server.send([ok(&body), ok(sample(EngineKind::Description))]);
        asker.engine = Engine::new(settings.clone(), Default::default()).unwrap();
        assert!(asker.search("teapot").await.ok().is_none_or(|answer| is_sound(&answer)), "{body}");
        assert!(
            asker.engine.site_search("teapot", Default::default()).is_none_or(|page| page.starts_with("http")),
            "{body}"
        );
    }
}

#[test]
fn any_query_can_be_read_applied_and_highlighted() {
    let (mut mutator, own) = (Mutator::new(), BTreeMap::new());
    for _ in 0..30 * rounds() {
        let query = mutator.text("\"green * tea\" OR 東京 pots -iron -\"c++ x\" site:a.example/docs -site:.org !w");
        let (title, content) = (mutator.text("Green İstanbul tea pots of 東京"), mutator.text(&query));
        let spans = highlight(&content, &query);
        assert_eq!(spans.iter().map(|span| span.text.as_str()).collect::<String>(), content, "{query}");
        let (address, operators) = (Address::parse("https://a.example/docs/").unwrap(), Operators::parse(&query));
        let kept = operators
            .apply(fuse(&[List::broad(&[SearchResult { address, title, content: String::new() }])], &operators));
        assert!(kept.is_empty() || operators.may_admit_host("a.example"), "{query}");
        if let Some(Banged::Site(address)) = bang(&query, &own, |_| None) {
            assert_eq!(address.url().scheme(), "https", "{query}");
        }
    }
}

#[test]
fn a_cleaned_address_stays_as_it_is_when_cleaned_again() {
    let mut mutator = Mutator::new();
    for _ in 0..30 * rounds() {
        for sample in [
            "https://me:pw@www.a.example:8443/reset/9f8e7d6c5b4a39281706/é;jsessionid=1?b=%20&utm_x=1&next=%3Ftoken%3D1#/a?b",
            "https://www.google.com/url?q=https://www.bing.com/ck/a?u=a1aHR0cHM6Ly9hLmV4YW1wbGUv",
            "https://duckduckgo.com/?q=Green+tea&gclid=1#top",
        ] {
            let text = mutator.text(sample);
            assert!(Site::parse(&text).ok().is_none_or(|site| !site.as_str().is_empty()), "{text}");
            let Ok(address) = Address::parse(&text) else { continue };
            assert!(address.url().password().is_none() || !address.is_web(), "{text}");
            let _ = (address.key(), address.words(), address.is_personal());
            let kept = address.without_secrets();
            assert_eq!(Address::parse(address.as_str()), Ok(address), "{text}");
            assert_eq!(Address::parse(kept.as_str()).map(|again| again.without_secrets()), Ok(kept), "{text}");
        }
    }
}

#[test]
fn addresses_within_addresses_do_not_exhaust_the_stack() {
    let address = Address::parse(&format!("https://a.example/{}", "?=".repeat(4_000))).unwrap();
    assert!(address.without_secrets().is_web());
}
