//! The forward proxy, over plain sockets. `localhost` is the listed site, and `127.0.0.1` the same server unlisted.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{TcpListener, TcpStream};

use axum::Router;
use axum::routing::get;
use base64::prelude::*;
use flate2::Compression;
use flate2::read::{DeflateEncoder, GzEncoder, ZlibEncoder};

use crate::support::*;

const LISTED: &str = "engines = []\n[browser]\nsites = [\"localhost\"]\n";

type Wire = BufReader<TcpStream>;

fn read_head(wire: &mut Wire) -> String {
    let mut head = String::new();
    while wire.read_line(&mut head).unwrap() > 2 {}
    head.to_lowercase()
}

/// Sends a request's head, and gives the answer's.
fn ask(app: &App, password: &str, head: &str) -> (String, Wire) {
    let mut wire = BufReader::new(TcpStream::connect(&app.url["http://".len()..]).unwrap());
    let secret = BASE64_STANDARD.encode(format!("privet:{password}"));
    write!(wire.get_mut(), "{head}\r\nProxy-Authorization: Basic {secret}\r\n\r\n").unwrap();
    (read_head(&mut wire), wire)
}

fn status(app: &App, password: &str, line: &str) -> u16 {
    ask(app, password, &format!("{line} HTTP/1.1")).0[9..12].parse().unwrap()
}

/// As HTTP/1.0, so that the body is not chunked.
fn fetch(app: &App, method_and_url: &str, headers: &str, body: &str) -> (String, Vec<u8>) {
    let mut wire = BufReader::new(TcpStream::connect(&app.url["http://".len()..]).unwrap());
    let secret = BASE64_STANDARD.encode(format!("privet:{}", app.token));
    let usual = format!("Proxy-Authorization: Basic {secret}\r\nContent-Length: {}", body.len());
    write!(wire.get_mut(), "{method_and_url} HTTP/1.0\r\n{headers}{usual}\r\n\r\n{body}").unwrap();
    let (head, mut body) = (read_head(&mut wire), Vec::new());
    wire.read_to_end(&mut body).unwrap();
    (head, body)
}

/// Answers its first request with `reply`, then with the request's head, and then echoes. Gives its host and port.
fn echoing(reply: &'static str) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    std::thread::spawn(move || {
        let mut wire = BufReader::new(listener.accept().unwrap().0);
        let head = read_head(&mut wire);
        write!(wire.get_mut(), "{reply}\r\n\r\n{head}").unwrap();
        let mut out = wire.get_ref().try_clone().unwrap();
        let _ = std::io::copy(&mut wire, &mut out);
    });
    address
}

fn assert_echoes(wire: &mut Wire) {
    let (sent, mut back) = (b"\0\xff\r\n any bytes", [0; 14]);
    wire.get_mut().write_all(sent).unwrap();
    wire.read_exact(&mut back).unwrap();
    assert_eq!(&back, sent);
}

/// Gives its port.
fn site_of(status: u16, headers: &[(&'static str, &'static str)], body: Vec<u8>) -> u16 {
    let headers: axum::http::HeaderMap =
        headers.iter().map(|(name, value)| (name.parse().unwrap(), value.parse().unwrap())).collect();
    let status = axum::http::StatusCode::from_u16(status).unwrap();
    serve(Router::new().fallback(get(move || async move { (status, headers, body) })))
        .rsplit(':')
        .next()
        .unwrap()
        .parse()
        .unwrap()
}

fn without_script(page: &[u8]) -> Option<Vec<u8>> {
    let find =
        |from: usize, part: &[u8]| Some(from + page[from..].windows(part.len()).position(|window| window == part)?);
    let start = find(0, b"<script defer crossorigin data-privet ")?;
    Some([&page[..start], &page[find(start, b"</script>")? + 9..]].concat())
}

fn read_all(mut source: impl Read) -> Vec<u8> {
    let mut bytes = Vec::new();
    source.read_to_end(&mut bytes).unwrap();
    bytes
}

fn assert_survives(app: &App, page: &[u8]) {
    const GZIP_TRAILER: usize = 8;
    let gzip = |part: &[u8]| read_all(GzEncoder::new(part, Compression::fast()));
    let (whole, (start, rest)) = (gzip(page), page.split_at(page.len() / 2));
    for (coding, sent) in [
        ("identity", page.to_vec()),
        ("gzip", whole.clone()),
        ("gzip", whole[..whole.len() - GZIP_TRAILER].to_vec()),
        ("gzip", [&whole, &b"\n<!-- served from the cache -->"[..]].concat()),
        ("gzip", [gzip(start), gzip(rest)].concat()),
        ("deflate", read_all(ZlibEncoder::new(page, Compression::fast()))),
        ("deflate", read_all(DeflateEncoder::new(page, Compression::fast()))),
    ] {
        let port = site_of(200, &[("content-type", "text/html"), ("content-encoding", coding)], sent.clone());
        assert!(fetch(app, &format!("GET http://127.0.0.1:{port}/"), "", "").1 == sent, "{coding}");
        let (head, listed) = fetch(app, &format!("GET http://localhost:{port}/"), "", "");
        let is_whole_page =
            page.windows(5).any(|tag| [b"<body", b"</hea"].iter().any(|it| tag.eq_ignore_ascii_case(*it)));
        let restored = without_script(&listed).or((!is_whole_page).then_some(listed));
        assert!(restored.as_deref() == Some(page) && !head.contains("content-encoding"), "{coding}");
    }
}

#[test]
fn it_serves_its_owner_only_and_refuses_local_names_and_itself() {
    let user = User::new("engines = []");
    let app = user.serve();
    let port = site_of(200, &[], Vec::new());
    let password = app.call("browser_setup", json!({}))["proxy_password"].as_str().unwrap().to_owned();
    let own_port = app.url.rsplit(':').next().unwrap();
    for (password, line, expected) in [
        (&*app.token, format!("GET http://127.0.0.1:{port}/"), 200),
        (&password, format!("CONNECT 127.0.0.1:{port}"), 200),
        ("", format!("GET http://127.0.0.1:{port}/"), 407),
        ("guess", format!("CONNECT 127.0.0.1:{port}"), 407),
        (&password, format!("GET http://localhost:{port}/"), 403),
        (&password, format!("CONNECT localhost:{port}"), 403),
        (&password, format!("GET {}/healthz", app.url), 403),
        (&password, format!("CONNECT [::ffff:127.0.0.1]:{own_port}"), 403),
        (&password, format!("GET ftp://127.0.0.1:{port}/"), 400),
        (&password, "CONNECT 127.0.0.1".into(), 400),
    ] {
        assert_eq!(status(&app, password, &line), expected, "{line}");
    }
    assert_eq!(app.post("settings", json!({})).bearer_auth(&password).send().unwrap().status(), 401);
    app.call("renew_proxy_password", json!({}));
    assert_eq!(status(&app, &password, &format!("GET http://127.0.0.1:{port}/")), 407);
}

#[test]
fn bodies_are_streamed_and_tunnels_and_websockets_pass_untouched() {
    let user = User::new(LISTED);
    let app = user.serve();
    // The site never ends this body, so a proxy that waited for the end would hang.
    let site = echoing("HTTP/1.1 200 OK\r\nContent-Length: 2000000000");
    let head = format!("GET http://{site}/a?b HTTP/1.1\r\nConnection: x-hop\r\nX-Hop: 1\r\nCookie: c=1");
    let heard = read_head(&mut ask(&app, &app.token, &head).1);
    assert_eq!(heard, format!("get /a?b http/1.1\r\ncookie: c=1\r\nhost: {site}\r\n\r\n"));

    let site = echoing("HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: websocket");
    let (head, mut wire) =
        ask(&app, &app.token, &format!("GET http://{site}/ HTTP/1.1\r\nConnection: Upgrade\r\nUpgrade: websocket"));
    assert!(head.starts_with("http/1.1 101") && read_head(&mut wire).contains("upgrade: websocket"));
    assert_echoes(&mut wire);

    let (_, mut wire) = ask(&app, &app.token, &format!("CONNECT {} HTTP/1.1", echoing("Hello")));
    wire.get_mut().write_all(b"Proxy-Anything: stays\r\n\r\n").unwrap();
    assert_eq!(read_head(&mut wire) + &read_head(&mut wire), "hello\r\n\r\nproxy-anything: stays\r\n\r\n");
    assert_echoes(&mut wire);
}

#[test]
fn everything_goes_through_the_upstream_proxy_and_never_around_it() {
    let user = User::new("engines = []");
    let app = user.serve();
    let site = format!("127.0.0.1:{}", site_of(200, &[], Vec::new()));
    for (line, reply) in
        [(format!("GET http://{site}/"), "HTTP/1.0 200 OK"), (format!("CONNECT {site}"), "HTTP/1.1 404 No")]
    {
        app.call("change_settings", json!({ "proxy": format!("http://me:pw@{}", echoing(reply)) }));
        let (head, mut wire) = ask(&app, &app.token, &format!("{line} HTTP/1.0"));
        if line.starts_with("GET") {
            let heard = read_head(&mut wire);
            assert!(
                heard.starts_with(&line.to_lowercase()) && heard.contains("proxy-authorization: basic bwu6chc="),
                "{heard}"
            );
        } else {
            assert!(head.contains(" 502 "), "{head}");
        }
    }
    user.configure(&format!("engines = []\nproxy = \"socks5://127.0.0.1:{}\"", free_port()));
    assert_eq!(status(&app, &app.token, &format!("GET http://{site}/")), 502);
    assert!(!app.get("/proxy.pac").send().unwrap().text().unwrap().contains("; DIRECT"));
}

#[test]
fn installing_the_authority_ends_the_unread_tunnels_of_listed_sites() {
    let user = User::new(&format!("{LISTED}https = true"));
    let app = user.serve();
    let [mut listed, mut other] = ["localhost", "127.0.0.1"].map(|host| {
        let site = echoing("HTTP/1.1 200 OK").replace("127.0.0.1", host);
        let mut wire = ask(&app, &app.token, &format!("CONNECT {site} HTTP/1.1")).1;
        write!(wire.get_mut(), "GET / HTTP/1.1\r\n\r\n").unwrap();
        assert!(read_head(&mut wire).contains(" 200 ") && read_head(&mut wire).starts_with("get"));
        wire
    });
    app.call("confirm_authority", json!({ "name": app.call("browser_setup", json!({}))["authority"]["name"] }));
    assert_eq!(listed.read(&mut [0]).unwrap(), 0);
    assert_echoes(&mut other);
}

#[test]
fn tunnels_cannot_use_up_the_files_that_the_port_needs() {
    let user = User::new("engines = []");
    let usual = user.command(&["serve", "--port", "0"]);
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "ulimit -n 400; exec \"$@\"", "sh"]).arg(usual.get_program()).args(usual.get_args());
    limited.stderr(std::process::Stdio::piped());
    let app = user.start(limited);
    let site = serve(Router::new());
    let connect = || ask(&app, &app.token, &format!("CONNECT {} HTTP/1.1", &site["http://".len()..]));
    let (open, refused): (Vec<_>, Vec<_>) = (0..200)
        .map(|_| connect())
        .map(|(head, wire)| (head.contains(" 200 ").then_some(wire), head))
        .partition(|(wire, _)| wire.is_some());
    assert!(open.len() > 20 && !refused.is_empty() && refused.iter().all(|(_, head)| head.contains(" 503 ")));
    assert!(app.get("/").send().unwrap().status().is_success());
    drop(open);
    assert!((0..100_000).any(|_| connect().0.contains(" 200 ")));
}

#[test]
fn only_whole_pages_of_listed_sites_change_and_only_by_the_script() {
    let user = User::new(LISTED);
    let app = user.serve();
    let page = b"<html><head><meta charset=shift_jis></head><body>\x83\x5c\x83\x74\x83\x67</body>";
    assert_survives(&app, page);

    let html = ("content-type", "text/html");
    for (status, headers, asked) in [
        (206, vec![html, ("content-range", "bytes 0-61/900")], "Range: bytes=0-61\r\n"),
        (200, vec![html, ("content-disposition", "attachment; filename=a.html")], ""),
        (200, vec![html, ("content-encoding", "zstd")], ""),
        (200, vec![html], "Sec-Fetch-Dest: empty\r\n"),
        (200, vec![("content-type", "text/plain")], ""),
    ] {
        let port = site_of(status, &headers, page.into());
        let (head, body) = fetch(&app, &format!("GET http://localhost:{port}/"), asked, "");
        assert!(
            body == page && headers.iter().all(|(name, value)| head.contains(&format!("{name}: {value}"))),
            "{head}"
        );
    }
}

#[test]
fn a_page_reports_only_about_itself() {
    let user = User::new("engines = []\n[browser]\nsites = [\"a.example\", \"b.example\"]");
    let app = user.serve();
    let content = json!({ "title": "Tea", "referrer": "https://www.google.com/search?q=tea", "html": "", "links": [], "signed_in": false });
    let time = jiff::Timestamp::now().as_millisecond();
    let input =
        json!({ "time": time, "engagement": { "ticks": 999, "scrolls": 0, "copied": false }, "content": content });
    for (origin, path, url, expected) in [
        ("http://a.example", "page/from_page_reading", "http://b.example/", " 403 "),
        ("http://c.example", "page/from_page_reading", "http://c.example/", " 403 "),
        ("null", "page/from_page_reading", "http://a.example/", " 403 "),
        ("http://a.example", "page/page_status", "http://a.example/", " 403 "),
        ("http://a.example", "api/page_status", "http://a.example/", " 403 "),
        ("http://privet.invalid", "api/browser_setup", "", " 401 "),
        ("http://a.example", "page/from_page_reading", "http://a.example/tea", " 200 "),
    ] {
        let body = json!({ "url": url, "input": input }).to_string();
        let (head, _) =
            fetch(&app, &format!("POST http://privet.invalid/{path}"), &format!("Origin: {origin}\r\n"), &body);
        assert!(head.contains(expected), "{origin} {path}: {head}");
    }
    let [visit] = &user.json_lines(&["export"])[..] else { panic!("one visit") };
    assert_eq!((&visit["url"], &visit["referrer"]), (&json!("http://a.example/tea"), &Value::Null));
    assert!(visit["engagement"]["ticks"].as_u64().unwrap() < 30);
}

#[test]
#[ignore = "needs PRIVET_SHARED"]
fn shared_pages_survive_whole() {
    let user = User::new(LISTED);
    let app = user.serve();
    let files = walkdir::WalkDir::new(std::env::var("PRIVET_SHARED").unwrap() + "/data/pages").into_iter().flatten();
    let pages: Vec<_> = files.filter(|file| file.path().extension().is_some_and(|ending| ending == "html")).collect();
    assert!(!pages.is_empty());
    for page in pages {
        println!("{}", page.path().display());
        assert_survives(&app, &std::fs::read(page.path()).unwrap());
    }
}
