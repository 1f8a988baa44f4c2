//! Progress bars. They draw only on a terminal.

use std::time::Duration;

use anyhow::Result;
use indicatif::{ProgressBar, ProgressStyle};
use privet_core::api::Nothing;
use privet_core::status::Status;
use privet_profile::encoder::EncoderState;

use crate::link::Link;

/// Runs `tick` five times a second until the work is done.
pub async fn watching<T, F: Future<Output = ()>>(work: impl Future<Output = T>, mut tick: impl FnMut() -> F) -> T {
    let ticking = async {
        loop {
            tokio::time::sleep(Duration::from_millis(200)).await;
            tick().await;
        }
    };
    tokio::select! {
        outcome = work => outcome,
        never = ticking => never,
    }
}

pub async fn with_download_bar<T, F: Future<Output = Option<EncoderState>>>(
    work: impl Future<Output = T>,
    state: impl Fn() -> F,
) -> T {
    let bar = std::sync::OnceLock::new();
    let start = |bytes| {
        eprintln!(
            "Downloading the language model from Hugging Face, once ({} MB). Preparing it then takes some seconds…",
            bytes / 1_000_000
        );
        let style =
            ProgressStyle::with_template("{wide_bar} {bytes}/{total_bytes} {eta}").expect("the template is valid");
        ProgressBar::new(bytes).with_style(style).with_finish(indicatif::ProgressFinish::AndClear)
    };
    let show = || async {
        if let Some(EncoderState::Downloading { done, bytes }) = state().await {
            bar.get_or_init(|| start(bytes)).set_position(done);
        }
    };
    watching(work, show).await
}

pub async fn fetch_encoder(link: &Link) -> Result<()> {
    let state = || async { Some(link.call::<Status>("status", Nothing {}).await.ok()?.profile?.encoder) };
    with_download_bar(link.call("fetch_encoder", Nothing {}), state).await
}
