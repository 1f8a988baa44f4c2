//! What a SOCKS server, and so Tor, can tell apart.

use std::collections::HashSet;
use std::sync::Arc;

use parking_lot::Mutex;
use privet_outbound::{Circuit, Client, Fetch, Proxy, Purpose};
use tokio::io::{AsyncBufReadExt, AsyncReadExt, AsyncWriteExt, BufReader};
use tokio::net::{TcpListener, TcpStream};

use crate::support::Notebook;

/// What the server does when it is offered credentials.
#[derive(Clone, Copy, PartialEq)]
enum Offered {
    Takes,
    Declines,
    HangsUp,
}

/// The user name of each connection.
type Names = Arc<Mutex<Vec<String>>>;

/// It answers in place of every site, and keeps connections open.
async fn socks_server(offered: Offered, credentials: &str) -> (Client, Names) {
    let (listener, names) = (TcpListener::bind("127.0.0.1:0").await.unwrap(), Names::default());
    let proxy = Proxy::parse(&format!("socks5://{credentials}{}", listener.local_addr().unwrap())).unwrap();
    let seen = names.clone();
    tokio::spawn(async move {
        while let Ok((stream, _)) = listener.accept().await {
            tokio::spawn(serve(BufReader::new(stream), offered, seen.clone()));
        }
    });
    (Client::new(Some(&proxy)).unwrap(), names)
}

async fn counted(stream: &mut BufReader<TcpStream>) -> std::io::Result<Vec<u8>> {
    let mut bytes = vec![0; stream.read_u8().await?.into()];
    stream.read_exact(&mut bytes).await.map(|_| bytes)
}

async fn serve(mut stream: BufReader<TcpStream>, offered: Offered, names: Names) -> std::io::Result<()> {
    const PASSWORD: u8 = 2;
    stream.read_u8().await?;
    let mut name = Vec::new();
    match (counted(&mut stream).await?.contains(&PASSWORD), offered) {
        (true, Offered::HangsUp) => return Ok(()),
        (true, Offered::Declines) => return stream.write_all(&[5, 0xff]).await,
        (true, Offered::Takes) => {
            stream.write_all(&[5, PASSWORD]).await?;
            stream.read_u8().await?;
            name = counted(&mut stream).await?;
            counted(&mut stream).await?;
            stream.write_all(&[1, 0]).await?;
        }
        (false, _) => stream.write_all(&[5, 0]).await?,
    }
    names.lock().push(String::from_utf8(name).unwrap());
    // The command, the site's name and its port.
    stream.read_u32().await?;
    counted(&mut stream).await?;
    stream.read_u16().await?;
    stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).await?;
    loop {
        match stream.read_line(&mut String::new()).await? {
            0 => return Ok(()),
            2 => stream.write_all(b"HTTP/1.1 200 OK\r\nContent-Length: 0\r\n\r\n").await?,
            _ => {}
        }
    }
}

async fn fetch(client: &Client) {
    let ledger = Notebook::default();
    let reply = client.fetch(&ledger, Purpose::EngineTest, Fetch::get("http://engine.example/")).await.unwrap();
    assert_eq!((reply.status, ledger.0.lock().len()), (200, 1));
}

#[tokio::test]
async fn only_requests_of_one_isolated_client_share_credentials() {
    let (client, names) = socks_server(Offered::Takes, "").await;
    let (one, other) = (client.isolated(), client.isolated());
    for client in [&one, &other, &one, &client, &client] {
        fetch(client).await;
    }
    let names: HashSet<_> = names.lock().iter().cloned().collect();
    assert!(names.len() == 4 && !names.contains(""), "{names:?}");
}

#[tokio::test]
async fn a_circuit_lasts_until_the_proxy_changes() {
    let ((first, names), (second, later)) =
        (socks_server(Offered::Takes, "").await, socks_server(Offered::Takes, "").await);
    let circuit = Circuit::default();
    for client in [&first, &first, &second] {
        fetch(&circuit.client(client)).await;
    }
    assert_eq!((names.lock().iter().collect::<HashSet<_>>().len(), later.lock().len()), (1, 1));
}

#[tokio::test]
async fn the_users_own_credentials_stay_but_connections_are_not_shared() {
    let (client, names) = socks_server(Offered::Takes, "me:secret@").await;
    fetch(&client.isolated()).await;
    fetch(&client.isolated()).await;
    assert_eq!(*names.lock(), ["me", "me"]);
}

#[tokio::test]
async fn a_server_that_takes_no_credentials_still_works() {
    for offered in [Offered::Declines, Offered::HangsUp] {
        let (client, names) = socks_server(offered, "").await;
        fetch(&client.isolated()).await;
        assert_eq!(*names.lock(), [""]);
    }
}
