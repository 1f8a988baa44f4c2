use std::io::{Cursor, Write};

use privet_model::Engagement;

use super::*;
use crate::import::input::LONGEST_ENTRY;

const LINE: &str = r#"{"url": "https://a.example/", "title": "Café, \"open\"", "time": "2026-03-14T10:30:00Z"}"#;
const VISIT: &str = r#"https://a.example/ "Café, \"open\"" 2026-03-14T10:30:00Z"#;
const TAKEOUT: &str = r#"{"Browser History": [
    {"url": "https://a.example/", "title": "Café, \"open\"", "time_usec": 1773484200000000, "page_transition": "LINK"},
    {"url": "https://a.example/", "time_usec": 1773484201000000, "page_transition": "RELOAD"},
    {"url": "chrome://newtab/", "time_usec": 1773484202000000}], "Session": [{"tab": 1}]}"#;

pub(super) fn zipped(files: &[(&str, &str)]) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in files {
        archive.start_file(*name, zip::write::SimpleFileOptions::default()).unwrap();
        archive.write_all(content.as_bytes()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

#[test]
fn one_visit_reads_the_same_however_it_was_saved() {
    let row = r#"https://a.example/,"Café, ""open""",2026-03-14 10:30:00 UTC"#;
    let utf16: Vec<u8> = format!("\u{feff}{LINE}\r\n").encode_utf16().flat_map(u16::to_le_bytes).collect();
    assert_eq!(listing_of(utf16), [VISIT]);
    for content in [
        LINE.into(),
        format!("\u{feff}\r{LINE}\r \r"),
        format!("[\n{LINE}\n]"),
        LINE.replace('{', "{\n").replace("\", \"", "\",\n\""),
        LINE.replace("url", "URL").replace('}', r#", "topics": [], "text": null, "referrer": ""}"#),
        format!("url,title,time\n{row}"),
        format!("URL,Title,Date Visited\n{}", row.replace("https://", "")),
        format!("My history\r\n\r\nNavigatedToUrl,Page Title,DateTime\r\n,,\r\n{row},\r\n"),
        format!("url, title, time\n{}", row.replace("/,", "/, ").replace(",2026", ", 2026")),
        "sep=;\ndate;time;title;url\n14.03.2026;11:30 CET;\"Café, \"\"open\"\"\";https://a.example/".into(),
        r#"[{"title": "Visited Café, \"open\"", "titleUrl": "https://www.google.com/url?q=https://a.example/",
            "time": "2026-03-14T10:30:00.000Z", "products": ["Search"]}]"#
            .into(),
        r#"<!DOCTYPE NETSCAPE-Bookmark-file-1><DL><p><DT><H3>Food</H3><DL><p>
            <DT><A HREF="https://a.example/" ADD_DATE="1773484200">Café, &quot;open&quot;</A><DD>A note</DL></DL>"#
            .into(),
        r#"{"checksum": "0", "roots": {"other": {"children": [{"children": [
            {"url": "https://a.example/", "name": "Café, \"open\"", "date_added": "13417957800000000"}]}]}}}"#
            .into(),
    ] {
        assert_eq!(listing_of(&content), [VISIT], "{content}");
    }
}

#[test]
fn every_field_of_an_export_comes_back() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let more = r#", "text": "Tea", "referrer": "search:?q=tea", "interest": 0.75, "private": true, "seconds_open": 9,
        "engagement": {"ticks": 3, "scrolls": 2, "copied": true}}"#;
    fs::write(&file, LINE.replace('}', &more.replace('\n', ""))).unwrap();
    let [Entry::Visit(visit)] = &entries(file.path(), None).unwrap()[..] else { panic!("one visit") };
    assert_eq!((&*visit.text, visit.interest, visit.private, visit.seconds_open), ("Tea", 0.75, true, Some(9)));
    assert_eq!(visit.engagement, Some(Engagement { ticks: 3, scrolls: 2, copied: true }));
    assert_eq!(visit.referrer.as_ref().unwrap().search_terms().unwrap(), "tea");
}

#[test]
fn broken_lines_are_named_and_the_rest_is_kept() {
    let lines = [
        "{oops".into(),
        LINE.into(),
        String::new(),
        r#"{"time": "2026-03-14T10:30:00Z"}"#.into(),
        LINE.replace("2026", "2926"),
        LINE.replace("2026-03-14T10:30:00Z", "soon"),
        LINE.replace('}', r#", "private": "perhaps"}"#),
        LINE.replace('}', r#", "interest": 7}"#),
        "[".repeat(5000),
        "x".repeat(LONGEST_ENTRY as usize + 1),
    ];
    let content = [lines.join("\r\n").as_bytes(), b"\n\"caf\xe9\"\n", LINE.as_bytes()].concat();
    let expected = [
        "line 1: it is damaged (`at character 2`); export or download it again",
        VISIT,
        "line 4: `url` is missing",
        "line 5: `time` is in the future",
        "line 6: `time` is not a date; write it like 2027-01-31T10:00:00Z",
        "line 7: `private` must be true or false",
        "line 8: `interest` must be a number from 0 to 1",
        "line 9: it is damaged (`at character 128`); export or download it again",
        "line 10: an entry is longer than 16 MB",
        "line 11: not UTF-8 text; save the file as UTF-8",
        VISIT,
    ];
    assert_eq!(listing_of(content), expected);
}

#[test]
fn a_stray_quote_costs_one_row() {
    let table = "time,url,title\n1773484200,https://a.example/,\"Open\n1773484200,https://b.example/,\"Two\nlines\"\n\
        1773484200,https://c.example/,Tea, milk";
    let listing = listing_of(table);
    assert_eq!(
        listing[..2],
        ["line 2: a quote is not closed", r#"https://b.example/ "Two\nlines" 2026-03-14T10:30:00Z"#]
    );
    assert!(listing[2].starts_with("line 5: the row has more cells than the header"));
}

#[test]
fn one_plain_date_settles_the_order_for_the_whole_table() {
    let table = "url,time\nhttps://a.example/,01/02/2026 10:00 UTC\n";
    assert!(listing_of(table)[0].starts_with("line 2: 01/02/2026 could have the day or the month first"));
    assert!(listing_of(format!("{table}https://b.example/,01/13/2026"))[0].ends_with("2026-01-02T10:00:00Z"));
    assert!(listing_of(format!("{table}https://b.example/,13/01/2026"))[0].ends_with("2026-02-01T10:00:00Z"));
}

#[test]
fn takeout_reads_the_same_loose_and_packed() {
    assert_eq!(listing_of(TAKEOUT), [VISIT, "skipped", "skipped"]);
    let archive = zipped(&[("Takeout/Chrome/Verlauf.json", TAKEOUT), ("Takeout/Chrome/Settings.json", r#"{"a": []}"#)]);
    assert_eq!(listing_of(archive), [VISIT, "skipped", "skipped"]);
    let cut = listing_of(zipped(&[("History.json", &TAKEOUT[..180])]));
    assert!(cut[0] == VISIT && cut[1].starts_with("History.json: it breaks off"), "{cut:?}");
}

#[test]
fn a_table_is_read_in_a_folder_and_in_an_archive_without_its_reloads_and_frames() {
    let row = |kind| format!("https://a.example/,\"Café, \"\"open\"\"\",1773484200,{kind}\n");
    let table =
        format!("URL,Title,Visit Time,Visit Type\n{}", ["Typed URL", "Reload", "Auto Subframe", "9"].map(row).concat());
    let files = [("history.csv", &*table), ("prices.csv", "tea,3")];
    assert_eq!(listing_of(zipped(&files)), [VISIT, "skipped", "skipped", "skipped"]);
    let folder = tempfile::tempdir().unwrap();
    files.iter().for_each(|(name, content)| fs::write(folder.path().join(name), content).unwrap());
    assert_eq!(
        listing(folder.path()),
        [
            VISIT,
            "skipped",
            "skipped",
            "skipped",
            "prices.csv: the header has no `url` column; give that name to the column that holds it"
        ]
    );
}

#[test]
fn what_cannot_be_read_is_refused_with_its_cause() {
    let mut huge = zipped(&[("History.json", TAKEOUT)]);
    let directory = huge.windows(4).position(|bytes| bytes == b"PK\x01\x02").unwrap();
    huge[directory + 24..][..4].copy_from_slice(&(3_u32 << 30).to_le_bytes());
    for (content, cause) in [
        (b"%PDF-1.7 \xff\xfe".to_vec(), "not a kind of file that Privet reads"),
        (b"url,when\nhttps://a.example/,9".to_vec(), "the header has no `time` column"),
        (b"\x1f\x8b\x08".to_vec(), "the file is packed with gzip"),
        (zipped(&[("photo.jpg", "")]), "the archive holds no browsing history"),
        (huge, "the archive unpacks to more than 2 GB"),
        ([&b"SQLite format 3\0"[..], &[7; 500]].concat(), "the database cannot be read"),
    ] {
        let listing = listing_of(content);
        assert!(listing[0].starts_with(&format!("refused: {cause}")), "{listing:?}");
    }
}

#[test]
fn a_folder_gives_its_documents_and_exports() {
    let folder = tempfile::tempdir().unwrap();
    for (name, content) in [
        (".hidden.txt", &b"No"[..]),
        ("a.HTML", b"<title>Hedges</title><p>Cut in May."),
        ("b.jsonl", b"{\n"),
        ("c.txt", b"caf\xe9"),
        ("d.htm", b"<meta charset=iso-8859-1><title>Caf\xe9</title><p>Open."),
        ("d.png", b""),
        ("e.html", b"<!DOCTYPE NETSCAPE-Bookmark-file-1><DT><A HREF=https://a.example/>Kept</A>"),
    ] {
        fs::write(folder.path().join(name), content).unwrap();
    }
    let expected = [
        r#"html "Hedges""#,
        "b.jsonl: line 1: it breaks off before its end; export or download it again",
        "c.txt: not UTF-8 text; save the file as UTF-8",
        r#"html "Café""#,
        "skipped",
        r#"https://a.example/ "Kept" undated"#,
    ];
    assert_eq!(listing(folder.path()), expected);
}

#[test]
fn privets_own_pages_are_skipped_but_a_click_keeps_its_query() {
    let own = format!("http://127.0.0.1:{OWN_PORT}");
    let lines = [
        LINE.replace("https://a.example", &own),
        LINE.replace("https://a.example/", "http://localhost:1234/search?q=rash"),
        LINE.replace('}', &format!(r#", "referrer": "{own}/search?q=rash"}}"#)),
    ];
    assert_eq!(listing_of(lines.join("\n")), ["skipped", "skipped", &format!("{VISIT} from search:?q=rash")]);
}

#[test]
fn a_zone_in_the_header_or_in_a_column_counts() {
    for content in [
        "url,Time (UTC)\nhttps://a.example/,2026-03-14 10:30",
        "url,Visit Time GMT,Timezone\nhttps://a.example/,2026-03-14 10:30,+09:00",
        "url,date,time,Timezone\nhttps://a.example/,2026-03-14,19:30,+09:00",
        "url,time,Time zone\nhttps://a.example/,2026-03-14 19:30,UTC+09:00",
        "url,time,tz\nhttps://a.example/,2026-03-14 19:30,Asia/Tokyo",
        "url,time,tz\nhttps://a.example/,2026-03-14 19:30,UTC+9",
        "url,time,tz\nhttps://a.example/,2026-03-14 19:30,JST",
        "url,time,Date added (UTC),tz\nhttps://a.example/,2026-03-14 05:30,2026-01-01,GMT-5",
        r#"{"url":"https://a.example/","time":"2026-03-14T10:30:00Z","timezone":{"name":"x"}}"#,
        "url,time,tz\nhttps://a.example/,1773484200,Tokyo Standard Time",
    ] {
        assert_eq!(only_visit(content).time.to_string(), "2026-03-14T10:30:00Z", "{content}");
    }
    assert!(listing_of("url,time,tz\nhttps://a.example/,2026-03-14 19:30,Tokyo time")[0].contains("Asia/Tokyo"));
    assert!(only_visit("url,time,is_private\nhttps://a.example/,1773484200,yes").private);
}
