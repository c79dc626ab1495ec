//! IP networks.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

use crate::Result;
use crate::tools::registry::{Call, Line, choice, malformed, record, tool};

tool! {
    /// Range, mask and kind of an IPv4 or IPv6 address or CIDR network.
    ///
    /// A bare address is one host, and an IPv4 prefix may be given as a netmask. IPv4's `first`, `last` and
    /// `usable_hosts` leave out both ends, except at /31 and /32. Counts are decimal strings. A flag holds for the
    /// whole network: `private`, `loopback`, `link_local`, `multicast`, `reserved`, `carrier_grade_nat`,
    /// `this_network` or `public` for IPv4, and `unspecified`, `loopback`, `link_local`, `unique_local`,
    /// `multicast`, `global_unicast` or `ipv4_mapped` for IPv6.
    CIDR = cidr_inspect(Inspect {
        text: Line,
    });
    read_only: true,
    example: r#"{"text": "192.168.1.77/26"}"#,
}

choice! {
    Family {
        V4 = "ipv4",
        V6 = "ipv6",
    }
}

record! {
    struct Report<'a> {
        input: &'a str,
        family: Family,
        network: String,
        prefix: u8,
        netmask: String,
        broadcast: Option<String>,
        first: String,
        last: String,
        total_addresses: String,
        usable_hosts: String,
        is_network_address: bool,
        flags: Vec<&'static str>,
    }
}

/// An address, a prefix length and a flag.
type Block = (u128, u8, &'static str);

const fn v4(a: u8, b: u8, c: u8) -> u128 {
    Ipv4Addr::new(a, b, c, 0).to_bits() as u128
}

const V4_BLOCKS: &[Block] = &[
    (v4(10, 0, 0), 8, "private"),
    (v4(172, 16, 0), 12, "private"),
    (v4(192, 168, 0), 16, "private"),
    (v4(127, 0, 0), 8, "loopback"),
    (v4(169, 254, 0), 16, "link_local"),
    (v4(224, 0, 0), 4, "multicast"),
    (v4(240, 0, 0), 4, "reserved"),
    (v4(192, 0, 0), 24, "reserved"),
    (v4(192, 0, 2), 24, "reserved"),
    (v4(198, 18, 0), 15, "reserved"),
    (v4(198, 51, 100), 24, "reserved"),
    (v4(203, 0, 113), 24, "reserved"),
    (v4(100, 64, 0), 10, "carrier_grade_nat"),
    (v4(0, 0, 0), 8, "this_network"),
];

const V6_BLOCKS: &[Block] = &[
    (0, 128, "unspecified"),
    (1, 128, "loopback"),
    (0xfe80 << 112, 10, "link_local"),
    (0xfc00 << 112, 7, "unique_local"),
    (0xff00 << 112, 8, "multicast"),
    (0x2000 << 112, 3, "global_unicast"),
    (0xffff << 32, 96, "ipv4_mapped"),
];

fn cidr_inspect<'a>(Inspect { text }: Inspect<'a>, call: &mut Call<'_>) -> Result<Report<'a>> {
    let input = text.trim();
    let (address, prefix) =
        input.split_once('/').map_or((input, None), |(address, prefix)| (address, Some(prefix)));
    let (family, bits, address, blocks) = match address.parse() {
        Ok(IpAddr::V4(address)) => (Family::V4, 32, address.to_bits().into(), V4_BLOCKS),
        Ok(IpAddr::V6(address)) => (Family::V6, 128, address.to_bits(), V6_BLOCKS),
        Err(_) => return Err(malformed("text is not an IP address, such as 10.0.0.1/24 or 2001:db8::/32")),
    };
    let prefix = prefix.map_or(Some(bits), |prefix| prefix_length(prefix, bits));
    let prefix = prefix.ok_or_else(|| malformed(format!("the prefix must be a number from 0 to {bits}")))?;
    let host_mask = |prefix: u8| !u128::MAX.unbounded_shl((bits - prefix).into());
    let hosts = host_mask(prefix);
    let (start, end) = (address & !hosts, address | hosts);

    let overlapping =
        || blocks.iter().filter(|block| block.0 <= end && start <= block.0 | host_mask(block.1));
    let mut flags: Vec<_> = overlapping().filter(|block| block.1 <= prefix).map(|block| block.2).collect();
    if overlapping().any(|block| block.1 > prefix) {
        call.note("the network spans addresses of more than one kind, so no flag holds for all of it");
    } else if flags.is_empty() && family == Family::V4 {
        flags.push("public");
    }
    let spell = |address: u128| match family {
        Family::V4 => Ipv4Addr::from_bits(address as u32).to_string(),
        Family::V6 => Ipv6Addr::from_bits(address).to_string(),
    };
    let margin = u128::from(family == Family::V4 && prefix < 31);
    let count = |less_one: u128| (num_bigint::BigUint::from(less_one) + 1u8).to_string();
    Ok(Report {
        input,
        family,
        network: spell(start),
        prefix,
        netmask: if family == Family::V4 { spell(!hosts) } else { format!("/{prefix}") },
        broadcast: (family == Family::V4).then(|| spell(end)),
        first: spell(start + margin),
        last: spell(end - margin),
        total_addresses: count(hosts),
        usable_hosts: count(hosts - 2 * margin),
        is_network_address: address == start,
        flags,
    })
}

fn prefix_length(text: &str, bits: u8) -> Option<u8> {
    match text.parse::<Ipv4Addr>().map(Ipv4Addr::to_bits) {
        Ok(mask) => {
            (bits == 32 && mask.leading_ones() == mask.count_ones()).then_some(mask.count_ones() as u8)
        }
        Err(_) => text.parse().ok().filter(|&prefix| prefix <= bits && !text.starts_with('+')),
    }
}
