//! Copies a tunnel's bytes both ways.

use std::io;
use std::time::Duration;

use futures_util::future::{Either, select};
use tokio::io::{AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt};
use tokio::sync::Notify;

/// For each direction. Memory that is never filled is never resident.
const BUFFER: usize = 256 << 10;
/// Once one end has closed, the other may go on for as long as it is never silent for this long.
const HALF_CLOSED_SILENCE: Duration = Duration::from_secs(30);

/// A broken connection is for the two ends to notice.
pub(super) async fn join(browser: impl AsyncRead + AsyncWrite, site: impl AsyncRead + AsyncWrite) {
    join_with_patience(browser, site, HALF_CLOSED_SILENCE).await;
}

async fn join_with_patience(
    browser: impl AsyncRead + AsyncWrite,
    site: impl AsyncRead + AsyncWrite,
    patience: Duration,
) {
    let ((from_browser, to_browser), (from_site, to_site)) = (tokio::io::split(browser), tokio::io::split(site));
    let progress = Notify::new();
    let up = std::pin::pin!(copy(from_browser, to_site, &progress));
    let down = std::pin::pin!(copy(from_site, to_browser, &progress));
    let rest = match select(up, down).await {
        Either::Left((Ok(()), down)) => Either::Left(down),
        Either::Right((Ok(()), up)) => Either::Right(up),
        _ => return,
    };
    let silence = async { while tokio::time::timeout(patience, progress.notified()).await.is_ok() {} };
    select(rest, std::pin::pin!(silence)).await;
}

async fn copy(mut from: impl AsyncRead + Unpin, mut to: impl AsyncWrite + Unpin, progress: &Notify) -> io::Result<()> {
    let mut buffer = Vec::with_capacity(BUFFER);
    while from.read_buf(&mut buffer).await? > 0 {
        to.write_all(&buffer).await?;
        to.flush().await?;
        buffer.clear();
        progress.notify_one();
    }
    to.shutdown().await
}

#[cfg(test)]
mod tests {
    use tokio::io::duplex;

    use super::*;

    #[tokio::test]
    async fn a_half_closed_tunnel_still_carries_the_answer() {
        let ((mut browser, near), (far, mut site)) = (duplex(64), duplex(64));
        tokio::spawn(join_with_patience(near, far, Duration::from_secs(3600)));
        browser.write_all(b"question").await.unwrap();
        browser.shutdown().await.unwrap();
        let mut heard = String::new();
        site.read_to_string(&mut heard).await.unwrap();
        site.write_all(b" answer").await.unwrap();
        drop(site);
        browser.read_to_string(&mut heard).await.unwrap();
        assert_eq!(heard, "question answer");
    }

    #[tokio::test]
    async fn a_half_closed_tunnel_that_stays_silent_is_dropped() {
        let ((browser, near), (far, mut site)) = (duplex(64), duplex(64));
        drop(browser);
        join_with_patience(near, far, Duration::from_millis(1)).await;
        assert!(site.write_all(b"late").await.is_err());
    }
}
