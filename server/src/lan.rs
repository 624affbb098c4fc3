//! Picks the address that phones on the same network can reach.

use std::net::{IpAddr, Ipv4Addr};

/// Name prefixes of interfaces that lead to containers, virtual machines and VPNs.
const VIRTUAL: &[&str] = &[
    "docker",
    "br-",
    "bridge",
    "veth",
    "virbr",
    "vmnet",
    "vmware",
    "vbox",
    "virtualbox",
    "lxc",
    "lxd",
    "cni",
    "podman",
    "tun",
    "tap",
    "utun",
    "wg",
    "tailscale",
    "zt",
    "zerotier",
    "ppp",
    "ipsec",
    "nordlynx",
];

/// Name prefixes of Wi-Fi interfaces on Linux, Windows and most Macs.
const WIRELESS: &[&str] = &["wl", "wi-fi", "en0"];

/// This machine's address on the local network.
pub fn address() -> std::io::Result<Option<Ipv4Addr>> {
    let interfaces = if_addrs::get_if_addrs()?;
    let usable = interfaces.iter().filter(|interface| interface.is_oper_up() && !interface.is_p2p());
    Ok(best(usable.filter_map(|interface| match interface.ip() {
        IpAddr::V4(address) => Some((interface.name.as_str(), address)),
        IpAddr::V6(_) => None,
    })))
}

fn best<'a>(interfaces: impl Iterator<Item = (&'a str, Ipv4Addr)>) -> Option<Ipv4Addr> {
    let is_one_of = |name: &str, kinds: &[&str]| kinds.iter().any(|kind| name.to_lowercase().starts_with(kind));
    interfaces
        .filter(|(name, address)| !address.is_loopback() && !address.is_link_local() && !is_one_of(name, VIRTUAL))
        .min_by_key(|(name, address)| (!is_one_of(name, WIRELESS), !address.is_private()))
        .map(|(_, address)| address)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn pick(interfaces: &[(&str, &str)]) -> Option<String> {
        best(interfaces.iter().map(|(name, address)| (*name, address.parse().unwrap()))).map(|found| found.to_string())
    }

    const LOCAL_ONLY: [(&str, &str); 4] =
        [("lo", "127.0.0.1"), ("docker0", "172.17.0.1"), ("tun0", "10.8.0.2"), ("vEthernet (WSL)", "172.20.0.1")];

    #[test]
    fn wifi_wins_over_docker_a_vpn_and_a_cable() {
        let all = [&LOCAL_ONLY[..], &[("eth0", "10.0.0.5"), ("wlp3s0", "192.168.1.23")]].concat();
        assert_eq!(pick(&all).unwrap(), "192.168.1.23");
        assert_eq!(pick(&all[..5]).unwrap(), "10.0.0.5");
    }

    #[test]
    fn an_address_that_no_phone_can_reach_is_never_offered() {
        assert_eq!(pick(&LOCAL_ONLY), None);
    }
}
