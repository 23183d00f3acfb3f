//! Which servers an uploaded kubeconfig may name.

use std::{net::IpAddr, str::FromStr};

use ipnet::IpNet;
use url::{Host, Url};

/// Why no supervisor can be at this address. Clouds serve their machines' own credentials on link-local ones.
pub(crate) fn address_fault(address: IpAddr) -> Option<&'static str> {
    match address.to_canonical() {
        IpAddr::V4(address) if address.is_link_local() => Some("a link-local address"),
        IpAddr::V6(address) if address.is_unicast_link_local() => Some("a link-local address"),
        IpAddr::V4(address) if address.octets()[0] == 0 => Some("an unspecified address"),
        IpAddr::V6(address) if address.is_unspecified() => Some("an unspecified address"),
        _ => None,
    }
}

/// An empty list admits every host.
#[derive(Clone, Debug, Default)]
pub struct AllowedHosts(Vec<Entry>);

#[derive(Clone, Debug)]
enum Entry {
    Name(String),
    /// With its leading dot.
    Below(String),
    Range(IpNet),
}

impl Entry {
    fn parse(text: &str) -> Option<Self> {
        let single = |address: IpAddr| Some(Self::Range(address.to_canonical().into()));
        if let Ok(range) = text.parse() {
            return Some(Self::Range(range));
        }
        if let Ok(address) = text.parse() {
            return single(address);
        }
        let parent = text.strip_prefix("*.");
        match (Host::parse(parent.unwrap_or(text)).ok()?, parent) {
            (Host::Domain(name), _) if name.contains('*') => None,
            (Host::Domain(name), None) => Some(Self::Name(name.trim_end_matches('.').into())),
            (Host::Domain(name), Some(_)) => Some(Self::Below(format!(".{}", name.trim_end_matches('.')))),
            (Host::Ipv6(address), None) => single(address.into()),
            _ => None,
        }
    }
}

impl FromStr for AllowedHosts {
    type Err = String;

    fn from_str(list: &str) -> Result<Self, String> {
        let entry = |text| {
            Entry::parse(text).ok_or_else(|| format!("{text} is not a host name, *.domain, address or CIDR range"))
        };
        let entries = list.split([',', ' ', '\r', '\n']).filter(|text| !text.is_empty());
        entries.map(entry).collect::<Result<_, _>>().map(Self)
    }
}

impl AllowedHosts {
    /// The server in its normal form, which is the one to connect to: an address can be spelt in many ways.
    pub(crate) fn admit(&self, server: &str) -> Result<String, String> {
        let url = Url::parse(server).map_err(|_| "cluster.server is not a URL.")?;
        if url.scheme() != "https" {
            return Err("cluster.server must start with https://, or the credential would travel unencrypted.".into());
        }
        if !url.username().is_empty() || url.password().is_some() || url.query().or(url.fragment()).is_some() {
            return Err("cluster.server may hold no user name, password, query or fragment.".into());
        }
        let address = match url.host() {
            Some(Host::Ipv4(address)) => Some(IpAddr::from(address)),
            Some(Host::Ipv6(address)) => Some(address.to_canonical()),
            _ => None,
        };
        if let Some(fault) = address.and_then(address_fault) {
            return Err(format!("cluster.server is {fault}, where no supervisor can be."));
        }
        let name = url.domain().map(|name| name.trim_end_matches('.'));
        let admits = |entry: &Entry| match entry {
            Entry::Name(allowed) => name == Some(allowed),
            Entry::Below(parent) => name.is_some_and(|name| name.ends_with(parent)),
            Entry::Range(range) => address.is_some_and(|address| range.contains(&address)),
        };
        match self.0.is_empty() || self.0.iter().any(admits) {
            true => Ok(url.as_str().trim_end_matches('/').into()),
            false => Err("The host of cluster.server is not among CAPSTAN_SUPERVISOR_HOSTS.".into()),
        }
    }
}

/// These only parse text.
#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn link_local_and_unspecified_addresses_are_refused_however_they_are_spelt() {
        let everything: AllowedHosts = "0.0.0.0/0, ::/0".parse().unwrap();
        for hosts in [AllowedHosts::default(), everything] {
            for host in
                ["169.254.7.7", "0xa9.0xfe.7.7", "2851997447", "169.254.7.7.", "[fe80::7]", "[::ffff:169.254.7.7]"]
            {
                assert!(hosts.admit(&format!("https://{host}:6443")).unwrap_err().contains("link-local"), "{host}");
            }
            for host in ["0.0.0.0", "0", "0.1.2.3", "[::]", "[::ffff:0.0.0.0]"] {
                assert!(hosts.admit(&format!("https://{host}")).unwrap_err().contains("unspecified"), "{host}");
            }
            for host in ["10.0.0.7", "127.0.0.1", "[::1]", "[2001:db8::7]"] {
                assert_eq!(hosts.admit(&format!("https://{host}:6443/")), Ok(format!("https://{host}:6443")));
            }
        }
    }

    #[test]
    fn the_list_is_matched_on_the_parsed_host() {
        let hosts: AllowedHosts = "API.example.com, *.k8s.example.com,192.0.2.0/24 2001:db8::7".parse().unwrap();
        let admits = |rest: &str| hosts.admit(&format!("https://{rest}")).is_ok();
        for rest in ["api.EXAMPLE.com.:6443/k8s/c-1", "a.b.k8s.example.com", "192.0.2.9", "[2001:db8::7]:6443"] {
            assert!(admits(rest), "{rest}");
        }
        for rest in [
            "api.example.com.other.test",
            "other.test/api.example.com",
            "api.example.com@other.test",
            "other.test\\.k8s.example.com",
            "other.test#.k8s.example.com",
            "k8s.example.com",
            "notk8s.example.com",
            "192.0.2.9.other.test",
            "192.0.3.9",
        ] {
            assert!(!admits(rest), "{rest}");
        }
        for malformed in ["https://example.com", "example.com:6443", "*", "a*.example.com", "192.0.2.0/99"] {
            assert!(malformed.parse::<AllowedHosts>().unwrap_err().starts_with(malformed));
        }
    }
}
