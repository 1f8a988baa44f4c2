//! What Tor could link: the SOCKS credentials of each search.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc;

use crate::support::*;

/// Gives the SOCKS user name, and then says that the site cannot be reached.
fn take_name(mut stream: TcpStream, names: &mpsc::Sender<Vec<u8>>) -> std::io::Result<()> {
    let mut heard = [0; 512];
    stream.read_exact(&mut heard[..3])?;
    stream.write_all(&[5, 2])?;
    let length = stream.read(&mut heard)?;
    let _ = names.send(heard[2..length][..heard[1].into()].to_vec());
    stream.write_all(&[1, 0])?;
    let _request = stream.read(&mut heard)?;
    stream.write_all(&[5, 4, 0, 1, 0, 0, 0, 0, 0, 0])
}

#[test]
fn each_search_has_socks_credentials_of_its_own() {
    let (proxy, (sender, names)) = (TcpListener::bind("127.0.0.1:0").unwrap(), mpsc::channel());
    let engines =
        r#"[{ kind = "searxng", url = "http://a.localhost" }, { kind = "searxng", url = "http://b.localhost" }]"#;
    let user = User::new(&format!("proxy = \"socks5://{}\"\nengines = {engines}", proxy.local_addr().unwrap()));
    std::thread::spawn(move || proxy.incoming().flatten().for_each(|stream| drop(take_name(stream, &sender))));
    let app = user.serve();
    let [first, second] = ["chess openings", "symptoms of type 2 diabetes"].map(|query| {
        app.search(query);
        names.try_iter().collect::<Vec<_>>()
    });
    assert!(first.len() == 2 && first[0] == first[1], "{first:?}");
    assert!(!second.is_empty() && !second.contains(&first[0]), "{second:?}");
}
