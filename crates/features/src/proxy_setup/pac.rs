//! Proxy auto-configuration: the script by which a browser chooses what to send through Privet.

use privet_model::Site;

use super::PROXY_HOST;

pub const PAC_TYPE: &str = "application/x-ns-proxy-autoconfig";

/// It relays `only` these sites, or else all but local names.
pub fn pac_script(port: u16, only: Option<&[Site]>, has_upstream: bool) -> String {
    // The web stays usable while Privet is closed, unless that would go around the user's own proxy.
    let fallback = if has_upstream { "" } else { "; DIRECT" };
    let relayed = match only {
        Some(sites) => {
            let name = |site: &Site| if site.is_suffix() { format!("www.{site}") } else { site.to_string() };
            let sites = serde_json::Value::from_iter(sites.iter().map(name).chain([PROXY_HOST.into()]));
            format!(r#"{sites}.some(function (site) {{ return dnsDomainIs("." + host, "." + site); }})"#)
        }
        None => {
            r#"!isPlainHostName(host) && !/\.(local|lan|internal|home\.arpa)$/.test(host) || host.indexOf(":") >= 0"#
                .into()
        }
    };
    format!(
        "function FindProxyForURL(url, host) {{\n  return {relayed} ? \"PROXY 127.0.0.1:{port}{fallback}\" : \"DIRECT\";\n}}\n"
    )
}
