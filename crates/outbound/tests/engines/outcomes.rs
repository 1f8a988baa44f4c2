//! Empty, blocked, rate-limited, timed out and unrecognised are told apart, for every kind.

use privet_outbound::EngineKind::*;
use privet_outbound::FailureKind::*;
use privet_outbound::{Ask, Client, EngineSettings, Health, Ledger, Outgoing, Proxy};

use crate::support::*;

#[tokio::test]
async fn an_empty_answer_is_no_failure() {
    for (kind, body) in [
        (Duckduckgo, r#"<div class="result web-result result--no-result">Nothing for captcha</div>"#),
        (Brave, r#"<main id="search-page"><div id="results"></div></main>"#),
        (Wikipedia, r#"{"query": {"search": []}}"#),
        (Mwmbl, "[]"),
        (BraveApi, r#"{"query": {"original": "teapot"}}"#),
        (Kagi, r#"{"data": {}}"#),
        (Marginalia, r#"{"results": []}"#),
        (Searxng, "\u{feff}{\"results\": []}"),
        (Opensearch, r#"{"hits": {"hits": []}}"#),
        (Description, r#"<rss version="2.0"><channel></channel></rss>"#),
    ] {
        assert_eq!(read(kind, ok(body)).await, Ok(Default::default()), "{kind:?}");
    }
}

#[tokio::test]
async fn a_failure_never_looks_like_no_results() {
    let challenge = "<html><form id=captcha></form>";
    let cut_off = b"HTTP/1.1 200 OK\r\nContent-Length: 99\r\n\r\n{".to_vec();
    for kind in remote_kinds() {
        for (reply, expected) in [
            (ok(challenge), Blocked),
            (reply(403, "", challenge), Blocked),
            (reply(429, "", challenge), Blocked),
            (reply(429, "", ""), RateLimited),
            (reply(401, "", ""), Refused),
            (reply(500, "", sample(kind)), Unreachable),
            (reply(504, "", ""), TimedOut),
            (cut_off.clone(), Unreachable),
            (b"SSH-2.0\r\n".to_vec(), Unreachable),
            (ok(""), Unrecognised),
            (ok("null"), Unrecognised),
            (ok(r#"{"items": []}"#), Unrecognised),
            (ok(r#"{"results": [{"link": "https://a.example/"}]}"#), Unrecognised),
            (ok("<html><h1>Welcome to the hotel's network</h1>"), Unrecognised),
        ] {
            let shown = String::from_utf8_lossy(&reply).into_owned();
            let failure = read(kind, reply).await.expect_err(&format!("{kind:?} {shown}"));
            assert_eq!(failure.kind, expected, "{kind:?} {shown}");
            assert!(["teapot", KEY, "127.0.0.1"].iter().all(|word| !failure.message.contains(word)), "{failure}");
        }
    }
}

#[tokio::test]
async fn failures_in_an_engines_own_terms_are_understood() {
    let changed_rows =
        format!(r#"<main id="search-page"><div id="results">{}"#, r#"<a href="https://a.example/">a</a>"#.repeat(9));
    for (kind, reply, expected, advice) in [
        (Duckduckgo, reply(202, "", ""), Blocked, "own site"),
        (Brave, ok(changed_rows), Unrecognised, "update Privet"),
        (Wikipedia, ok(r#"{"error": {"code": "cirrussearch-too-busy-error"}}"#), RateLimited, "wait"),
        (Marginalia, reply(503, "", ""), RateLimited, "`key`"),
        (BraveApi, reply(422, "", r#"{"error": {"code": "SUBSCRIPTION_TOKEN_INVALID"}}"#), Refused, "`key`"),
        (BraveApi, reply(422, "", r#"{"error": {"code": "VALIDATION"}}"#), Refused, "a filter"),
        (Searxng, reply(429, "", "Too Many Requests"), Refused, "`pass_ip`"),
        (Searxng, reply(403, "", "<h1>Forbidden</h1>"), Refused, "`search.formats`"),
        (Searxng, ok(r#"{"results": [], "unresponsive_engines": [["web", "timeout"]]}"#), Unreachable, "web: timeout"),
        (Opensearch, reply(404, "", ""), Refused, "`index`"),
        (Opensearch, ok(r#"{"hits": {"hits": [{"_source": {}}]}}"#), Unrecognised, "`url_field`"),
    ] {
        let failure = read(kind, reply).await.unwrap_err();
        assert!(failure.kind == expected && failure.message.contains(advice), "{kind:?} {failure:?}");
    }
}

#[tokio::test]
async fn results_about_captchas_are_results() {
    for (kind, body) in SAMPLES {
        assert_eq!(read(kind, ok(body.replace("Clay", "CAPTCHA"))).await.unwrap().results.len(), 2);
    }
}

#[tokio::test]
async fn retry_after_is_obeyed_as_seconds_and_as_a_date() {
    let date = (jiff::Timestamp::now() + jiff::SignedDuration::from_hours(3)).strftime("%a, %d %b %Y %H:%M:%S GMT");
    for (status, value, pause) in
        [(429, "10800".into(), "3 hours"), (503, date.to_string(), "3 hours"), (429, "9".repeat(12), "24 hours")]
    {
        let server =
            Server::start([reply(status, &format!("Retry-After: {value}\r\n"), ""), ok(sample(Searxng))]).await;
        let asker = Asker::of(Searxng, &server);
        asker.search("teapot").await.unwrap_err();
        assert!(asker.search("teapot").await.unwrap_err().message.ends_with(pause), "{value}");
        assert_eq!((server.requests().len(), asker.ledger.0.lock().len()), (1, 1));
    }
    let asker = Asker::of(Searxng, &Server::start([reply(429, "Retry-After: 0\r\n", ""), ok(sample(Searxng))]).await);
    assert!(asker.search("teapot").await.is_err() && asker.search("teapot").await.is_ok());
}

#[tokio::test]
async fn a_public_engine_is_paced_and_ones_own_is_not() {
    // The server stands in as the proxy, so that the engine can have a public name.
    let server = Server::start([ok(sample(Brave))]).await;
    let client = Client::new(Some(&Proxy::parse(&server.url).unwrap())).unwrap();
    for (url, is_paced) in [("http://engine.example", true), ("http://engine.lan", false)] {
        let settings = EngineSettings { url: Some(url.into()), ..settings(Brave, &server) };
        let asker = Asker { client: client.clone(), ..Asker::new(settings) };
        let search = || asker.search("teapot");
        let (.., fifth) = tokio::join!(biased; search(), search(), search(), search(), search());
        assert_eq!(fifth.is_err_and(|failure| failure.message.contains("too often")), is_paced);
        assert_eq!(server.requests().len(), if is_paced { 4 } else { 5 });
    }
}

#[tokio::test]
async fn a_silent_engine_times_out() {
    let server = Server::start([Vec::new()]).await;
    let asker = Asker::new(EngineSettings { timeout: Some(0.1), ..settings(Searxng, &server) });
    assert_eq!(asker.search("teapot").await.unwrap_err().kind, TimedOut);
}

#[tokio::test]
async fn redirects_are_not_followed_off_the_site_or_in_circles() {
    let elsewhere = Server::start([ok(sample(Searxng))]).await;
    for (location, message) in
        [(&*elsewhere.url, "another site"), ("file:///search", "another site"), ("/search", "too many")]
    {
        let failure = read(Searxng, reply(302, &format!("Location: {location}\r\n"), "")).await.unwrap_err();
        assert!(failure.message.contains(message), "{failure}");
    }
    assert!(elsewhere.requests().is_empty());
}

#[tokio::test]
async fn what_the_ledger_cannot_record_is_not_sent() {
    struct Full;
    impl Ledger for Full {
        fn record(&self, _: &Outgoing) -> Result<(), String> {
            Err("the disk is full".into())
        }
    }
    let server = Server::start([ok(sample(Searxng))]).await;
    let Asker { engine, client, filters, scope, .. } = Asker::of(Searxng, &server);
    let failure = engine
        .search(&client, &Full, Ask { query: "teapot", hint: None, filters: &filters, scope: &scope, cursor: None })
        .await;
    assert_eq!(failure.unwrap_err().message, "nothing was sent: the disk is full");
    assert!(server.requests().is_empty());
}

#[tokio::test]
async fn an_engine_is_failing_only_when_the_fault_is_not_the_querys() {
    let nothing_found = ok(r#"{"results": [], "unresponsive_engines": [["web", "timeout"]]}"#);
    let server = Server::start([nothing_found, b"SSH-2.0\r\n".to_vec(), ok(sample(Searxng))]).await;
    let asker = Asker::of(Searxng, &server);
    for expected in [Health::NotKnownToFail, Health::FailedLately, Health::NotKnownToFail] {
        let _ = asker.search("teapot").await;
        assert_eq!(asker.engine.health(), expected);
    }
    let asker = Asker::of(BraveApi, &server);
    assert!(asker.search(&"a ".repeat(51)).await.unwrap_err().message.contains("50 words"));
    assert_eq!((asker.engine.health(), server.requests().len()), (Health::NotKnownToFail, 3));
}

#[tokio::test]
async fn robots_txt_is_followed_to_another_host_but_not_into_this_network() {
    let rules = Server::start([ok("User-agent: *\nDisallow: /cellar")]).await;
    let site = Server::start([reply(301, &format!("Location: {}/robots.txt\r\n", rules.url), "")]).await;
    let (url, ledger) = (site.url.parse().unwrap(), Notebook::default());
    let fetched = Client::new(None).unwrap().fetch_robots(&ledger, &url).await.unwrap();
    let robots = privet_outbound::Robots::of(&url, &fetched).unwrap();
    assert!(robots.allows(&url) && !robots.allows(&url.join("/cellar").unwrap()));
    assert_eq!((ledger.0.lock().len(), site.requests().len()), (2, 1));
    // The site stands in as the proxy, so that it can have a public name.
    let client = Client::new(Some(&Proxy::parse(&site.url).unwrap())).unwrap();
    assert!(client.fetch_robots(&ledger, &"http://site.example".parse().unwrap()).await.is_err());
    assert_eq!(site.requests().len(), 1);
}

#[tokio::test]
async fn a_page_with_new_markup_is_read_by_its_structure() {
    let row = |n| {
        format!(
            r#"<li><h3><a href="https://site{n}.example/pots">Teapots of kind {n}</a></h3><p>How to choose and clean one.</p>"#
        )
    };
    let page = format!("<ol>{}</ol>", (1..=6).map(row).collect::<String>());
    for kind in [Duckduckgo, Brave] {
        let results = read(kind, ok(&page)).await.unwrap().results;
        assert_eq!((results.len(), &*results[5].title), (6, "Teapots of kind 6"));
    }
}
