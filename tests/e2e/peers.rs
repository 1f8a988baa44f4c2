//! Real engines and proxies on loopback: searx, Xapian Omega, OpenSearch, microsocks and tinyproxy.

use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::Command;

use axum::Router;
use axum::extract::RawQuery;
use axum::routing::get;

use crate::support::*;

#[test]
fn a_personalized_search_goes_through_real_searx() {
    let upstream = library_engine();
    let searx = Peer::searx(&upstream.url);
    let user = User::new(&format!("[[engines]]\nkind = \"searx\"\nurl = \"{}\"\ntimeout = 100", searx.url()));
    user.import(&sample_history());
    let app = user.serve();

    let found = app.search_hinted("jaguar");
    let first = found["results"][0]["content"].as_str().unwrap_or_else(|| panic!("{found} {}", searx.log()));
    assert!(["cat", "Cubs"].iter().any(|word| first.contains(word)), "{found}");
    let (sent, pages): (Vec<_>, Vec<_>) =
        upstream.take().into_iter().map(|request| (request.query, request.page)).unzip();
    assert_eq!(column(&found["privacy"]["sent"], "query"), sent);
    assert!(pages.starts_with(&[1, 2]) && sent[sent.len() - 1].starts_with("jaguar "), "{sent:?}");

    // Searx would take the last three words for a time limit, a language and a redirect.
    app.search("R&D 5% 東京 <3 :en !!wikipedia");
    assert_eq!(upstream.take_queries()[0], r#"R&D 5% 東京 "<3" ":en" "!!wikipedia""#);
}

/// Omega is a CGI program, so this is its web server, with a description beside it.
fn omega(folder: &Path) -> String {
    let pages = folder.join("pages");
    std::fs::create_dir(&pages).unwrap();
    for number in 0..25 {
        let page =
            format!("<meta charset=utf-8><title>Théière {number}</title><p>A teapot &amp; its lid, size {number}.");
        std::fs::write(pages.join(format!("{number}.html")), page).unwrap();
    }
    let mut indexer = Command::new("omindex");
    indexer.arg("--db").arg(folder.join("default")).args(["--url", "https://pots.example/"]).arg(pages);
    assert!(indexer.status().unwrap().success());
    let config = folder.join("omega.conf");
    let settings = format!("database_dir {}\ntemplate_dir /usr/share/xapian-omega/templates\n", folder.display());
    std::fs::write(&config, settings).unwrap();

    let search = move |RawQuery(query): RawQuery| async move {
        let mut cgi = Command::new("/usr/lib/cgi-bin/omega/omega");
        cgi.env("OMEGA_CONFIG_FILE", config).env("REQUEST_METHOD", "GET").env("QUERY_STRING", query.unwrap());
        let output = String::from_utf8(cgi.output().unwrap().stdout).unwrap().replace('\r', "");
        output.split_once("\n\n").unwrap().1.to_owned()
    };
    let description = r#"<OpenSearchDescription xmlns="http://a9.com/-/spec/opensearch/1.1/">
        <Url type="application/rss+xml" indexOffset="0"
            template="/omega?FMT=opensearch&amp;P={searchTerms}&amp;HITSPERPAGE={count}&amp;TOPDOC={startIndex}"/>
        </OpenSearchDescription>"#;
    serve(Router::new().route("/omega", get(search)).route("/description.xml", get(description)))
}

#[test]
fn xapian_omega_is_searched_by_its_description() {
    let user = User::new("engines = []");
    let url = omega(user.scratch.path());
    user.configure(&format!("[[engines]]\nkind = \"description\"\nurl = \"{url}/description.xml\"\ntimeout = 100"));
    let app = user.serve();
    let counts = [1, 2, 3].map(|page| {
        let found = app.call("search_json", json!({ "query": "teapot", "page": page }));
        assert_eq!(found["unresponsive_engines"], json!([]));
        found["number_of_results"].as_u64().unwrap()
    });
    assert_eq!(counts, [20, 5, 0]);
    let found = &app.search("théière 7")["results"][0];
    assert_eq!((&found["url"], &found["title"]), (&json!("https://pots.example/7.html"), &json!("Théière 7")));
    assert!(found["content"].as_str().unwrap().starts_with("A teapot & its lid, size 7."), "{found}");
}

/// The engine is known by a name, which must reach the proxy as a name.
fn check_proxy(proxy: Peer, scheme: &str) {
    let engine = library_engine();
    let name = engine.url.replace("http://127.0.0.1", "localhost");
    let setting = format!("proxy = \"{scheme}://me:hunter2@127.0.0.1:{}\"\n", proxy.port);
    let user = User::new(&(setting + &engine.config().replace("127.0.0.1", "localhost")));
    let search = || {
        let output = user.command(&["search", "--json", "jaguar"]).env("NO_PROXY", "*").output().unwrap();
        serde_json::from_slice::<Value>(&output.stdout).unwrap()
    };
    let found = search();
    assert_eq!(found["number_of_results"], 10, "{found} {}", proxy.log());
    eventually(|| proxy.log().contains(&name).then_some(()));
    assert!(engine.take().iter().all(|request| !request.headers.contains_key("proxy-authorization")));

    drop(proxy);
    let failure = search()["unresponsive_engines"].to_string();
    let checkup = user.call("checkup", json!({})).to_string();
    for said in [failure, checkup] {
        assert!(said.contains("Nothing was sent without it") && !said.contains("hunter2"), "{said}");
    }
    assert!(engine.take().is_empty());
}

#[test]
fn a_socks_proxy_resolves_names_and_is_never_bypassed() {
    let proxy = Peer::start(|_, port| {
        let mut command = Command::new("microsocks");
        command.args(["-i", "127.0.0.1", "-p", &port.to_string(), "-u", "me", "-P", "hunter2"]);
        command
    });
    check_proxy(proxy, "socks5");
}

#[test]
fn an_http_proxy_resolves_names_and_is_never_bypassed() {
    let proxy = Peer::start(|folder, port| {
        let settings = format!("Port {port}\nListen 127.0.0.1\nBasicAuth me hunter2\nLogLevel Connect\nTimeout 100\n");
        std::fs::write(folder.join("tinyproxy.conf"), settings).unwrap();
        let mut command = Command::new("tinyproxy");
        command.args(["-d", "-c"]).arg(folder.join("tinyproxy.conf"));
        command
    });
    check_proxy(proxy, "http");
}

/// One node, as `scripts/install-peers` leaves it.
fn opensearch() -> Peer {
    const NOBODY: u32 = 65_534;
    let tools = Path::new(env!("CARGO_MANIFEST_DIR")).join(".tools/opensearch");
    let home = tools.join("libexec/opensearch");
    Peer::start(|folder, port| {
        let settings = json!({
            "discovery.type": "single-node",
            "network.host": "127.0.0.1",
            "http.port": port,
            "transport.port": free_port(),
            "path.data": folder.join("data"),
            "path.logs": folder,
            "cluster.routing.allocation.disk.threshold_enabled": false,
        });
        let java = "-Xms512m\n-Xmx512m\n-XX:TieredStopAtLevel=1\n-javaagent:agent/opensearch-agent.jar\n";
        let logging = "appender.c.type = Console\nappender.c.name = c\nrootLogger.appenderRef.c.ref = c\n";
        for (name, text) in
            [("opensearch.yml", &*settings.to_string()), ("jvm.options", java), ("log4j2.properties", logging)]
        {
            std::fs::write(folder.join(name), text).unwrap();
        }
        let mut command = Command::new(home.join("bin/opensearch"));
        command.env("OPENSEARCH_JAVA_HOME", tools.join("lib/jvm")).env("OPENSEARCH_PATH_CONF", folder);
        command.env("OPENSEARCH_TMPDIR", folder).current_dir(folder);
        // It does not run as root, and containers often have no other account.
        if folder.metadata().unwrap().uid() == 0 {
            chown(folder, Some(NOBODY), Some(NOBODY)).unwrap();
            command.uid(NOBODY).gid(NOBODY);
        }
        command
    })
}

#[test]
#[ignore = "needs OpenSearch: make test-peers"]
fn heavy_peer_opensearch_takes_the_profile_as_boosts() {
    let cluster = opensearch();
    // These come first for anyone, since they have the word more often. They differ, so the query is ambiguous.
    let others = [
        "The Jaguar car has a V8 engine, leather seats and a quick gearbox.",
        "The Jaguar guitar has a short scale, two pickups and a floating tremolo.",
        "The Jaguar console by Atari plays cartridges with a large keypad.",
        "The Jaguar jet flew ground attacks for Britain, France and India.",
        "The Jaguar release of Mac OS brought a chat program and spam filter.",
        "The Jaguar supercomputer at Oak Ridge simulated climate and fusion.",
    ];
    let others = others.map(|body| ("Jaguar", body));
    let cat =
        ("The jaguar at home", "A big cat of the rainforest. Wildlife rangers track these wild animals and mammals.");
    let owl = ("Owls at home", "Wildlife rangers track wild animals, mammals and big cats.");
    let documents =
        others.into_iter().cycle().take(17).chain([cat; 8]).chain([owl]).enumerate().map(|(number, (title, body))| {
            let document =
                json!({ "page": { "link": format!("https://docs.example/{number}") }, "title": title, "body": body });
            format!("{{\"index\": {{}}}}\n{document}\n")
        });
    let documents: String = documents.collect();
    eventually(|| {
        let request = http().post(format!("{}/docs/_bulk?refresh=true", cluster.url()));
        request
            .header("content-type", "application/x-ndjson")
            .body(documents.clone())
            .send()
            .ok()?
            .error_for_status()
            .ok()
    });
    let entry = format!("[[engines]]\nkind = \"opensearch\"\nurl = \"{}\"\ntimeout = 100\n", cluster.url());
    let config = format!("{entry}index = \"docs\"\nurl_field = \"page.link\"\ncontent_field = \"body\"");

    let user = User::new(&config);
    let search = |page: u8| user.call("search_json", json!({ "query": "jaguar", "page": page }));
    let tally = |found: &Value| {
        let titles = column(&found["results"], "title");
        [others[0], cat, owl].map(|(wanted, _)| titles.iter().filter(|title| **title == wanted).count())
    };
    assert_eq!([tally(&search(1)), tally(&search(2))], [[17, 3, 0], [0, 5, 0]]);

    user.import(&sample_history());
    let found = search(1);
    assert_eq!(column(&found["privacy"]["sent"], "query"), ["jaguar"; 2], "{found}");
    assert_ne!(found["privacy"]["sent"][1]["topics"], json!([]));
    assert_eq!(tally(&found), [17, 8, 0], "the boosts lift every cat, and nothing that lacks the query");

    for (rest, advice) in [("index = \"other\"", "`index`"), ("index = \"docs\"", "`url_field`")] {
        user.configure(&format!("{entry}{rest}"));
        let found = user.call("search_json", json!({ "query": "jaguar" }));
        assert!(found["unresponsive_engines"][0][1].as_str().unwrap().contains(advice), "{found}");
    }
}
