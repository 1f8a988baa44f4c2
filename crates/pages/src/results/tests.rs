use super::*;

const SNIPPET: &str = "Cranes are tall wading birds that nest in marshes and fly south in the autumn";

/// Three results in this markup, where `#` is the result's number and `…` its snippet.
fn three(markup: &str) -> String {
    ["1", "2", "3"].map(|number| markup.replace('#', number).replace('…', SNIPPET)).concat()
}

fn read_at(address: &str, html: &str) -> Vec<(String, String, String)> {
    let results = read(html, &address.parse().unwrap()).unwrap();
    results.into_iter().map(|result| (result.address.to_string(), result.title, result.content)).collect()
}

fn assert_three(html: &str) {
    let expected =
        [1, 2, 3].map(|n| (format!("https://site{n}.example/page"), format!("Crane {n}"), SNIPPET.to_owned()));
    assert_eq!(read_at("https://search.engine.example/find?q=crane", html), expected, "{html}");
}

const PLAIN: &str = "<li><h2><a href=https://site#.example/page>Crane #</a></h2><p>…</p></li>";

#[test]
fn results_are_found_in_any_layout() {
    for markup in [
        PLAIN,
        "<div><div><a href=https://site#.example/page><h3>Crane #</h3><span>Site</span><cite>site#.example</cite></a>\
         </div><div><span>…</span></div></div>",
        "<div><a href=https://site#.example/page><div>site#.example › page</div><div class='x7 title'>Crane #</div></a>\
         <div>…</div></div>",
        "<a class=card href=https://site#.example/page><h4>Crane #</h4><p>…</p></a>",
        "<div><h3><a href=https://site#.example/page><span><b>site#.example</b> › page</span>Crane #</a></h3>…</div>",
        "<div><a href=https://site#.example/page>site#.example/page</a><a class=t href=https://site#.example/page>\
         Crane #</a><p>…</p><a href=https://archive.example/#>Cached</a></div>",
        "<li><a href=https://site#.example/page>Crane #</a><p><a href=/preview/#>…</a></p></li>",
        "<dt><a href=https://site#.example/page>Crane #</a></dt><dd>…</dd>",
    ] {
        assert_three(&three(markup));
    }
    let rows = three("<tr><td>#.<td><a href=https://site#.example/page>Crane #</a><tr><td><td>…<tr><td>site#.example");
    assert_three(&format!("<table>{rows}</table>"));
}

#[test]
fn redirects_are_taken_off() {
    for link in [
        "href='/out?id=7&to=https%3A%2F%2Fsite#.example%2Fpage'",
        "href='https://r.search.engine.example/k=Aw;u=Y2/RU=https%3a%2f%2fsite#.example%2fpage/RK=2'",
        "href='/link?url=AAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAAA#' data-url=https://site#.example/page",
        "href='https://site#.example/page?utm_source=engine'",
    ] {
        assert_three(&three(&format!("<li><h2><a {link}>Crane #</a></h2><p>…</p></li>")));
    }
}

#[test]
fn ads_are_left_out_but_results_about_ads_are_not() {
    let ad = "<h2><a href=https://shop.example/>Buy cranes</a></h2><p>The best cranes at the lowest prices, today</p>";
    for ad in [
        format!("<li class='result result--ad'>{ad}</li>"),
        format!("<div aria-label=Ads><li>{ad}</li></div>"),
        format!("<li><span>Sponsored</span>{ad}</li>"),
        format!("<li>{ad}<span>Anzeige · </span></li>"),
        format!("<li>{}</li>", ad.replace("shop.example/", "www.bing.com/aclick?u=https://shop.example/")),
    ] {
        assert_three(&(ad + &three(PLAIN)));
    }
    let about_ads =
        three("<li><h2><a href=https://site#.example/><b>Ads</b></a></h2><p>On <span>ads</span> and …</li>");
    assert_eq!(read_at("https://engine.example/", &about_ads).len(), 3);
    let layout = format!("<div class=with-ads>{}{}</div>", three(PLAIN), three(&PLAIN.replace("site", "other")));
    assert_eq!(read_at("https://engine.example/", &layout).len(), 6);
}

#[test]
fn carousels_links_into_a_result_and_the_engines_own_links_are_no_results() {
    let carousel = three("<a class=card href=https://video#.example/><h2>Film #</h2></a>").repeat(2);
    let inner = three("<div><h3><a href=https://site1.example/#>Part #</a></h3><p>…</p></div>");
    let results = three(PLAIN).replacen("</li>", &format!("{inner}</li><li>{carousel}</li>"), 1);
    let related = three("<li><h2><a href=/find?q=#>Related #</a></h2><p>…</p></li>")
        + &three("<li><h2><a href=//images.search.engine.example/search?q=#>Images #</a></h2><p>…</p></li>");
    assert_three(&format!("<ol>{results}{related}</ol><footer>{}</footer>", three(&PLAIN.replace("site", "legal"))));
}

#[test]
fn a_first_result_in_other_markup_keeps_its_place() {
    assert_three(&three(PLAIN).replacen("<h2><a", "<h2 class=top><a class=big", 1));
}

#[test]
fn a_challenge_has_no_results() {
    let page = "<h1>Are you a robot?</h1><p>Solve this to go on, or <a href=https://help.example/>read why</a> we ask \
                it of you.</p><a href=https://a.example/>Terms</a> <a href=https://b.example/>Privacy</a>";
    assert_eq!(read_at("https://engine.example/", page), []);
}

#[test]
fn copies_do_not_stand_in_for_results_whose_address_is_encrypted() {
    let page = three("<li><h3><a href=/link?url=#>Crane #</a></h3><p>…</p><a href=https://copy.example/#>Cached</a>");
    assert_eq!(read_at("https://engine.example/", &page), []);
}

#[test]
fn no_more_than_the_limit_is_read() {
    let many: String = (0..3000).map(|n| PLAIN.replace('#', &n.to_string())).collect();
    assert_eq!(read_at("https://engine.example/", &many).len(), MOST_RESULTS);
}
