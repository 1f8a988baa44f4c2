//! Tells this machine and its own network from the rest of the web.

use std::net::IpAddr;

use url::{Host, Url};

const LOCAL_ENDINGS: [&str; 5] = [".localhost", ".local", ".lan", ".internal", ".home.arpa"];

/// Judges the address as it is written, without looking the name up.
pub(crate) fn is_nearby(url: &Url) -> bool {
    match url.host() {
        Some(Host::Ipv4(ip)) => !is_public(ip.into()),
        Some(Host::Ipv6(ip)) => !is_public(ip.into()),
        Some(Host::Domain(name)) => {
            let name = name.trim_end_matches('.');
            !name.contains('.') || LOCAL_ENDINGS.iter().any(|ending| name.ends_with(ending))
        }
        None => false,
    }
}

pub(crate) fn is_public(ip: IpAddr) -> bool {
    match ip.to_canonical() {
        IpAddr::V4(ip) => {
            // 100.64.0.0/10 is what carriers and private overlay networks use.
            let is_reserved = matches!(ip.octets(), [0 | 224.., ..] | [100, 64..=127, ..]);
            !(is_reserved || ip.is_loopback() || ip.is_private() || ip.is_link_local())
        }
        // Global unicast, or an IPv4 address behind NAT64.
        IpAddr::V6(ip) => match ip.octets() {
            [0, 0x64, 0xff, 0x9b, .., a, b, c, d] => is_public([a, b, c, d].into()),
            [first, ..] => first >> 5 == 1,
        },
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_spelling_of_a_local_host_is_nearby() {
        let nearby = |host: &str| is_nearby(&format!("https://{host}/").parse().unwrap());
        let local = "localhost localhost. a.localhost nas nas.lan 127.1 0x7f000001 0.0.0.0 10.0.0.1 169.254.1.1 \
            100.100.1.1 [::1] [::] [::ffff:10.0.0.1] [fd00::1] [fe80::1] [64:ff9b::10.0.0.1]";
        assert_eq!(local.split(' ').find(|host| !nearby(host)), None);
        assert_eq!(["a.example", "203.0.113.7", "[2001:db8::1]"].into_iter().find(|host| nearby(host)), None);
    }
}
