//! The exports of bookmark and read-later services and of Google Takeout, made to their layouts.

use super::files::zipped;
use super::*;

const KEPT: &str = r#"https://a.example/ "Kilns" 2026-03-14T10:30:00Z"#;
const FIREFOX: &str = r#"{"guid":"root________","title":"","dateAdded":1700000000000000,"type":"text/x-moz-place-container",
    "children":[{"title":"menu","type":"text/x-moz-place-container"},{"title":"toolbar","children":[
    {"title":"","type":"text/x-moz-place-separator"},
    {"title":"Kilns","dateAdded":1773484200000000,"type":"text/x-moz-place","uri":"https://a.example/"}]}]}"#;

#[test]
fn a_saved_link_is_a_bookmark_with_its_title_whatever_the_service() {
    for content in [
        r#"<!DOCTYPE html><html><head><title>Pocket Export</title></head><body><h1>Unread</h1>
            <ul><li><a href="https://a.example/" time_added="1773484200" tags="">Kilns</a></li></ul></body></html>"#,
        "<DL><p><DT><H3>Clay</H3><DL><DT><A HREF=\"https://a.example/\" ADD_DATE=\"1773484200\">Kilns</A><DD>Read it",
        "title,url,time_added,tags,status\nKilns,https://a.example/,1773484200,,unread",
        "URL,Title,Selection,Folder,Timestamp\nhttps://a.example/,Kilns,,Unread,1773484200",
        "id,title,note,excerpt,url,folder,tags,created\n7,Kilns,,,https://a.example/,Clay,,2026-03-14T10:30:00.000Z",
        "```csv\nid,title,note,url,tags,created\n7,Kilns,\"Two,\n7,lines,x\",https://a.example/,,1773484200\n```",
        "Title,URL,ID,Document tags,Saved date\nKilns,https://a.example/,x,,2026-03-14 10:30:00+00:00",
        r#"[{"href":"https://a.example/","description":"Kilns","extended":"","time":"2026-03-14T10:30:00Z","tags":""}]"#,
        r#"[{"title":"Kilns","description":"Hot","url":"https://a.example/","savedAt":"2026-03-14T10:30:00.000Z"}]"#,
        r#"[{"is_archived":0,"title":"Kilns","url":"https://a.example/","created_at":"2026-03-14T11:30:00+0100"}]"#,
        r#"{"bookmarks":[{"createdAt":1773484200,"title":"Kilns","content":{"type":"link","url":"https://a.example/"}},
            {"createdAt":1773484200,"title":null,"content":{"type":"text","text":"A note"}}]}"#,
        r#"{"name":"Ada","collections":[{"name":"Clay","links":[{"name":"Kilns","description":"","url":"https://a.example/",
            "createdAt":"2026-03-14T10:30:00.000Z"}]}]}"#,
        r#"{"status":1,"list":{"22":{"given_url":"https://a.example/","given_title":"","resolved_title":"Kilns","time_added":"1773484200"}}}"#,
        r#"{"count":1,"results":[{"url":"https://a.example/","title":"","website_title":"Kilns","date_added":"2026-03-14T10:30:00Z"}]}"#,
        FIREFOX,
    ] {
        assert_eq!(listing_of(content), [KEPT], "{content}");
        assert_eq!(only_visit(content).interest, 0.8, "{content}");
    }
    let mut block = [0; 1000];
    let length = lz4_flex::block::compress_into(FIREFOX.as_bytes(), &mut block).unwrap();
    let packed = [&b"mozLz40\0"[..], &(FIREFOX.len() as u32).to_le_bytes(), &block[..length]].concat();
    assert_eq!(listing_of(packed), [KEPT]);
    let saved =
        r#"[{"tags":[],"url":"https://a.example/","created_at":1773484200,"content":"<p>Fire <b>it</b>.</p>"}]"#;
    assert_eq!(only_visit(saved).text, "Fire it.");
}

#[test]
fn a_list_of_links_is_never_one_document() {
    let folder = tempfile::tempdir().unwrap();
    let read = |name: &str, content: &str| {
        fs::write(folder.path().join(name), content).unwrap();
        listing(&folder.path().join(name))
    };
    for (name, content) in [
        (
            "a.html",
            "<!DOCTYPE html><title>Export</title><h1>Unread</h1><ol><li><a href=https://a.example/>Kilns</a></ol>",
        ),
        ("b.html", "<dl><dt><a href=https://a.example/>Kilns</a><dd>A long note on why this is worth keeping</dl>"),
        ("c.txt", "https://a.example/ | Kilns\r\n\r\n"),
        ("c2.txt", "1. Kilns - https://a.example/"),
        ("d.md", "# To read\n\n- [Kilns](https://a.example/)\n"),
        ("d2.md", "- [Kilns](https://a.example/ \"Hot (very)\") - worth reading"),
        ("d3.txt", "https://a.example/\tKilns"),
        ("e.csv", "Title,Note,URL\nKilns,,https://a.example/"),
    ] {
        assert_eq!(read(name, content), [r#"https://a.example/ "Kilns" undated"#], "{name}");
    }
    assert_eq!(listing(folder.path()).len(), 8);
    assert_eq!(read("g.txt", "To read:\nhttps://a.example/\nhttps://b.example/").len(), 2);
    for (content, first) in [
        ("https://a.example/@51.5,-0.1\nhttps://b.example/\nhttps://c.example/", r#"https://a.example/@51.5,-0.1 """#),
        (
            "https://a.example/ | A, b, c, d\nhttps://b.example/\nhttps://c.example/",
            r#"https://a.example/ "A, b, c, d""#,
        ),
        (
            "[A](https://a.example/A_(b)) [B](https://b.example/)\n[C](https://c.example/)",
            r#"https://a.example/A_(b) "A""#,
        ),
        ("https://a.example/, https://b.example/\nhttps://c.example/", r#"https://a.example/ """#),
    ] {
        let links = read("i.txt", content);
        assert_eq!((links.len(), &links[0]), (3, &format!("{first} undated")), "{content}");
    }
    for row in [
        "https://a.example/,Kilns,2026-03-14",
        "https://a.example/\t2026-03-14",
        "https://a.example/\t10:30 PM",
        "https://a.example/\thttps://b.example/",
        "https://a.example/\t7\tlink",
        "https://a.example/|Kilns|2026-03-14 10:30",
        r#""https://a.example/","Kilns","2026-03-14""#,
    ] {
        assert!(listing_of(row)[0].starts_with("refused") && !listing_of(row)[0].contains("the header has"), "{row}");
    }
    assert_eq!(read("j.md", "-\t[Kilns, clay, glaze, and wheels](https://a.example/)")[0].split('"').count(), 3);
    for note in [
        "[Ann](https://a.example/) said so.",
        "[TODO] use [this](https://a.example/)",
        "[![CI](https://a.example/i)](https://a.example/)",
    ] {
        assert!(read("k.md", note)[0].starts_with("file:"), "{note}");
    }
    assert!(read("h.txt", "Fire slowly.\nhttps://a.example/")[0].starts_with("file:"));
    let note = "<title>Firing</title><p>Fire slowly, as <a href=https://a.example/>the guide to kilns</a> says.";
    assert_eq!(read("f.html", note), [r#"html "Firing""#]);
}

#[test]
fn my_activity_as_html_is_read_without_its_adverts() {
    let card = |first: &str, time: &str, details: &str| {
        format!(
            r#"<div class="outer-cell mdl-cell"><div class="mdl-grid"><div class="header-cell"><p>YouTube<br></p></div>
            <div class="content-cell mdl-typography--body-1">{first}<br>{time}<br></div>
            <div class="content-cell mdl-typography--body-1 mdl-typography--text-right"></div>
            <div class="content-cell mdl-typography--caption"><b>Products:</b><br>&emsp;YouTube<br>{details}</div></div></div>"#
        )
    };
    let watched = r#"Watched&nbsp;<a href="https://a.example/">Kilns</a><br><a href="https://b.example/">Clay TV</a>"#;
    let cards = [
        card(watched, "Mar 14, 2026, 10:30:00\u{202f}AM UTC", ""),
        card(watched, "14.03.2026, 11:30:00 MEZ", ""),
        card(watched, "14 Mar 2026, 16:00:00 GMT+05:30", ""),
        card(watched, "Mar 14, 2026, 10:30:00 AM UTC", "<b>Details:</b><br>&emsp;From Google Ads<br>"),
        card("Used an app", "Mar 14, 2026, 10:30:00 AM UTC", ""),
    ];
    let html = format!("<html><head><style>{}</style></head><body>{}", ".a>b{c:d}".repeat(17_000), cards.concat());
    let expected = [KEPT, KEPT, KEPT, "skipped", "skipped"];
    assert_eq!(listing_of(&html), expected);
    assert_eq!(listing_of(zipped(&[("Takeout/My Activity/YouTube/MyActivity.html", &html)])), expected);

    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("Takeout")).unwrap();
    fs::write(folder.path().join("Takeout/MyActivity.html"), html).unwrap();
    fs::write(folder.path().join("Takeout/archive_browser.html"), "<title>Your archive</title><p>2 files").unwrap();
    assert_eq!(listing(folder.path()), expected);

    let advert = r#"[{"title":"Watched Sofas","titleUrl":"https://a.example/","time":"2026-03-14T10:30:00Z",
        "products":["YouTube"],"details":[{"name":"From Google Ads"}]}]"#;
    assert_eq!(listing_of(advert), ["skipped"]);
}

#[test]
fn a_file_with_nothing_in_it_is_refused() {
    for content in ["url,title,time\n", "[]", r#"{"bookmarks": []}"#, "<!DOCTYPE NETSCAPE-Bookmark-file-1><DL></DL>"] {
        assert!(listing_of(content)[0].starts_with("refused: there are no visits or bookmarks in it"), "{content}");
    }
    let folder = tempfile::tempdir().unwrap();
    fs::write(folder.path().join("history.csv"), "").unwrap();
    assert!(matches!(entries(&folder.path().join("history.csv"), None), Err(Fault::Empty)));
}
