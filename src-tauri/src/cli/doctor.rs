use anyhow::{Result, bail};
use privet_core::api::Nothing;
use privet_core::doctor::{Checkup, Finding, Health, checkup_unopened};
use privet_core::status::Status;
use privet_server::Port;

use super::terminal::{print_line, printable};
use crate::link::Link;

pub async fn run(link: &Link, as_report: bool) -> Result<()> {
    let Checkup { mut findings, port } = match link.call("checkup", Nothing {}).await {
        Ok(checkup) => checkup,
        Err(cause) => checkup_unopened(&link.folder, cause.to_string()).await,
    };
    findings.push(check_port(link, port).await?);
    if as_report {
        return print_line(privet_core::log::report(&link.folder, &findings));
    }
    let width = findings.iter().map(|finding| finding.part.chars().count()).max().unwrap_or_default();
    for Finding { part, health, message } in &findings {
        let health = match health {
            Health::Sound => "ok",
            Health::Faulty => "FAULT",
            Health::Unchecked => "-",
        };
        print_line(printable(&format!("{health:5}  {part:width$}  {message}")))?;
    }
    match findings.iter().filter(|finding| finding.health == Health::Faulty).count() {
        0 => Ok(()),
        1 => bail!("one check failed"),
        faults => bail!("{faults} checks failed"),
    }
}

async fn check_port(link: &Link, wanted: Option<u16>) -> Result<Finding> {
    if link.is_resident().unwrap_or(false) {
        let Status { port, .. } = link.call("status", Nothing {}).await?;
        return Ok(Finding::of("port", anyhow::Ok(format!("Privet answers at http://127.0.0.1:{port}/"))));
    }
    Ok(match wanted {
        Some(port) => {
            Finding::of("port", Port::bind(port).await.map(|_| format!("{port} is free; Privet is not running")))
        }
        None => Finding::unchecked("port", "settings"),
    })
}
