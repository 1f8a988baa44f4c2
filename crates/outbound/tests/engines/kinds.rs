//! What each kind of engine is sent, and what is read from its reply.

use privet_model::query::{Category, Filters, SafeSearch, TimeRange};
use privet_outbound::EngineKind::*;
use privet_outbound::{EngineSettings, Purpose};
use serde_json::json;

use crate::support::*;

#[tokio::test]
async fn results_are_plain_text_without_ads_wrappers_or_tracking() {
    for (kind, body) in SAMPLES {
        let answer = read(kind, ok(body)).await.unwrap();
        assert_eq!(titles(&answer), ["Glass teapots", "Clay teapots"], "{kind:?}");
        assert_eq!(answer.results[0].content, "Heat & light: <b> is text", "{kind:?}");
        let addresses = [0, 1].map(|place| answer.results[place].address.as_str());
        match kind {
            Wikipedia => assert!(addresses[0].ends_with("/wiki/Glass_teapots")),
            _ => assert_eq!(addresses, ["https://glass.example/pots/", "https://clay.example/"], "{kind:?}"),
        }
    }
}

#[tokio::test]
async fn privet_gives_its_own_name_returns_no_cookie_and_keeps_keys_out_of_the_ledger() {
    for kind in remote_kinds() {
        let cookie = "Set-Cookie: id=7\r\n";
        let moved = reply(307, &format!("{cookie}Location: /w/api.php\r\n"), "");
        let server = Server::start([moved, reply(200, cookie, sample(kind))]).await;
        let asker = Asker::of(kind, &server);
        asker.search("teapot").await.unwrap();
        asker.search("teapot").await.unwrap();
        let (requests, ledger) = (server.requests(), asker.ledger.0.lock());
        assert_eq!((requests.len(), ledger.len()), (3, 3), "{kind:?}");
        assert!(!requests.concat().contains("id=7") && !requests.concat().contains("referer"), "{requests:?}");
        assert!(requests[0].contains("user-agent: Privet/") && !requests[0].contains("sec-fetch"), "{requests:?}");
        assert_eq!(requests[0].contains(KEY), [kind.needs(), kind.takes()].concat().contains(&"key"), "{kind:?}");
        assert!(ledger.iter().all(|entry| entry.text == "teapot" && entry.recipient == kind.name()), "{ledger:?}");
    }
}

#[tokio::test]
async fn a_query_arrives_as_text_and_as_the_ledger_has_it() {
    let query = "R&D=5% +é/東京 {q} %s #x 3\" a\\b";
    for kind in remote_kinds() {
        let server = Server::start([ok(sample(kind))]).await;
        let asker = Asker::of(kind, &server);
        asker.search(query).await.unwrap();
        let (request, noted) = (server.requests().remove(0), asker.ledger.0.lock().remove(0).text);
        let (head, body) = request.split_once("\r\n\r\n").unwrap();
        let parameters = head.split(' ').nth(1).unwrap().split_once('?').map_or(body, |(_, parameters)| parameters);
        let is_in_form = url::form_urlencoded::parse(parameters.as_bytes()).any(|(_, value)| value == noted);
        assert!(is_in_form || body.contains(&json!(noted).to_string()), "{request}");
        assert_eq!(noted, if kind == Wikipedia { query.replace('\\', " ") } else { query.into() });
    }
}

#[tokio::test]
async fn an_engines_own_commands_are_disarmed() {
    for (kind, typed, sent) in [
        (Duckduckgo, "css !important rule", "css \"!important\" rule"),
        (Brave, "\"oh !no\" wow!", "\"oh (!no)\" \"wow!\""),
        (Searxng, "!!zz i <3 :fr a<3 :) :hover !unknown", "\"!!zz\" i \"<3\" \":fr\" a<3 :) :hover !unknown"),
        (Wikipedia, "insource:tea* -iron", "insource tea -iron"),
        (Mwmbl, "\"green tea\" -iron site:a.example", "green tea"),
    ] {
        let asker = Asker::of(kind, &Server::start([ok(sample(kind))]).await);
        asker.search(typed).await.unwrap();
        assert_eq!(asker.ledger.0.lock()[0].text, sent);
    }
}

#[tokio::test]
async fn filters_are_sent_in_each_engines_terms() {
    let (time, safe) = (Some(TimeRange::Week), Some(SafeSearch::Strict));
    let week_ago = (jiff::Timestamp::now() - jiff::SignedDuration::from_hours(7 * 24)).strftime("%F");
    for (kind, expected) in [
        (Duckduckgo, "kl=ch-fr&df=w&kp=1"),
        (Brave, "tf=pw"),
        (Brave, "cookie: useLocation=0; safesearch=strict; country=ch"),
        (BraveApi, "country=CH&search_lang=fr&freshness=pw&safesearch=strict"),
        (Searxng, "language=fr-CH&time_range=week&safesearch=2"),
        (Kagi, r#""region":"CH""#),
        (Kagi, &format!(r#""after":"{week_ago}"#)),
        (Kagi, r#""safe_search":true"#),
        (Marginalia, "nsfw=1"),
    ] {
        let server = Server::start([ok(sample(kind))]).await;
        let filters = Filters { language: Some("fr".into()), region: Some("ch".into()), time, safe };
        Asker { filters, ..Asker::of(kind, &server) }.search("teapot").await.unwrap();
        let request = server.requests().remove(0);
        assert!(request.contains(expected), "{request}");
    }
}

#[tokio::test]
async fn an_engine_whose_results_could_not_be_shown_is_not_told_the_query() {
    let server = Server::start([ok("")]).await;
    let recent = Filters { time: Some(TimeRange::Day), ..Filters::default() };
    for kind in [Wikipedia, Mwmbl] {
        Asker { filters: recent.clone(), ..Asker::of(kind, &server) }.search("teapot").await.unwrap();
    }
    Asker::of(Wikipedia, &server).search("teapot site:a.example").await.unwrap();
    assert!(server.requests().is_empty());
}

#[tokio::test]
async fn page_two_goes_on_from_page_one() {
    let row = json!({"url": "https://a.example/", "_source": {"url": "https://a.example/"}});
    let full = json!({"results": vec![&row; 20], "hits": {"total": {"value": 21}, "hits": vec![&row; 20]}}).to_string();
    for (kind, body, expected) in [
        (Duckduckgo, sample(Duckduckgo), "q=teapot&s=10&vqd=4-7&kl=wt-wt"),
        (Brave, sample(Brave), "offset=1"),
        (BraveApi, sample(BraveApi), "offset=1"),
        (Wikipedia, sample(Wikipedia), "sroffset=2"),
        (Kagi, sample(Kagi), r#""page":2"#),
        (Searxng, sample(Searxng), "pageno=2"),
        (Description, sample(Description), "from=3"),
        (Marginalia, &full, "page=2"),
        (Opensearch, &full, r#""from":20"#),
    ] {
        let server = Server::start([ok(body)]).await;
        let asker = Asker::of(kind, &server);
        let next = asker.search("teapot").await.unwrap().next.unwrap();
        asker.page("teapot", Some(&next)).await.unwrap();
        let requests = server.requests();
        assert!(!requests[0].contains(expected) && requests[1].contains(expected), "{requests:?}");
    }
    for kind in [Mwmbl, Marginalia, Opensearch] {
        assert_eq!(read(kind, ok(sample(kind))).await.unwrap().next, None, "{kind:?}");
    }
}

#[tokio::test]
async fn a_feed_is_read_in_the_encoding_that_it_declares() {
    let (before, after) = sample(Description).split_once("Clay").unwrap();
    let body = [before.replace("UTF-8", "ISO-8859-1").as_bytes(), b"Gr\xe8s", after.as_bytes()].concat();
    assert_eq!(titles(&read(Description, ok(body)).await.unwrap())[1], "Grès teapots");
    let late = format!("<!-- {} -->{}", "cached ".repeat(50), sample(Description).replace("UTF-8", "ISO-8859-1"));
    assert_eq!(read(Description, ok(late)).await.unwrap().results.len(), 2);
}

fn description(urls: &str) -> Vec<u8> {
    ok(format!(r#"<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">{urls}</OpenSearchDescription>"#))
}

#[tokio::test]
async fn a_sites_description_is_found_from_its_front_page_and_read_once() {
    let front = r#"<link rel="search" type="application/opensearchdescription+xml" href="/search.xml">"#;
    let urls = r#"<Url type="text/html" template="/page?q={searchTerms}"/>
        <Url type="application/rss+xml" pageOffset="0" template="/rss/{searchTerms}?p={startPage?}&amp;x={geo:box?}"/>"#;
    let server = Server::start([ok(front), description(urls), ok(sample(Description))]).await;
    let url = Some(format!("{}/?token={KEY}", server.url));
    let asker = Asker::new(EngineSettings { url, ..settings(Description, &server) });
    let next = asker.search("a/b").await.unwrap().next;
    asker.page("a/b", next.as_ref()).await.unwrap();
    let paths: Vec<_> = server.requests().iter().map(|request| request.split(' ').nth(1).unwrap().to_owned()).collect();
    assert_eq!(paths[1..], ["/search.xml", "/rss/a%2Fb?p=0&x=", "/rss/a%2Fb?p=1&x="]);
    assert_eq!(asker.engine.site_search("a b", Category::General), Some(format!("{}/page?q=a%20b", server.url)));
    let ledger = asker.ledger.0.lock();
    assert_eq!(
        (ledger.len(), ledger[0].purpose, &ledger[0].text),
        (4, Purpose::Description, &format!("{}/", server.url))
    );
}

#[tokio::test]
async fn a_description_that_cannot_be_used_says_why() {
    let elsewhere = Server::start([ok("")]).await;
    let away = elsewhere.url.replace("127.0.0.1", "localhost");
    for (first, advice) in [
        (ok("<title>Home</title>"), "no OpenSearch description"),
        (description(r#"<Url type="text/html" template="/?q={searchTerms}"/>"#), "as a bang"),
        (description(r#"<Url type="application/x-suggestions+json" template="/?q={searchTerms}"/>"#), "as a bang"),
        (description(&format!(r#"<Url type="text/xml" template="{away}/?q={{searchTerms}}"/>"#)), "another site"),
    ] {
        let server = Server::start([first, ok(r#"["teapot", ["teapot lid"]]"#)]).await;
        let asker = Asker::new(EngineSettings { url: Some(server.url.clone()), ..settings(Description, &server) });
        let message = asker.search("teapot").await.unwrap_err().message;
        assert!(message.contains(advice), "{message}");
    }
    assert!(elsewhere.requests().is_empty());
}
