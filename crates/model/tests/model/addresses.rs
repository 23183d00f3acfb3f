use std::net::{Ipv4Addr, Ipv6Addr};

use model::{
    addresses::{IpNet, Pool, overlap, parse_range},
    project::Network,
};
use proptest::{collection::vec, prelude::*};

fn net(text: &str) -> IpNet {
    text.parse().expect("a network")
}

fn pool(range: &str, block_prefix: u8) -> Pool {
    Pool::new(net(range), block_prefix).expect("blocks that fit")
}

/// Among the last 1,024 addresses of either family, where arithmetic would overflow.
fn network(host_bits: std::ops::RangeInclusive<u8>) -> impl Strategy<Value = IpNet> {
    (any::<bool>(), 0..1024u32, host_bits).prop_map(|(is_v4, below_top, host_bits)| {
        let network = match is_v4 {
            true => IpNet::new(Ipv4Addr::from_bits(u32::MAX - below_top).into(), 32 - host_bits),
            false => IpNet::new(Ipv6Addr::from_bits(u128::MAX - u128::from(below_top)).into(), 128 - host_bits),
        };
        network.expect("a prefix that fits")
    })
}

proptest! {
    #[test]
    fn it_agrees_with_trying_every_block(range in network(6..=10), split in 0..=6u8, taken in vec(network(0..=9), 0..24)) {
        let (range, prefix) = (range.trunc(), range.prefix_len() + split);
        let pool = Pool::new(range, prefix).unwrap();
        let is_free = |block: &IpNet| {
            let apart = |other: &IpNet| other.broadcast() < block.network() || block.broadcast() < other.network();
            taken.iter().all(apart)
        };
        let free: Vec<IpNet> = range.subnets(prefix).unwrap().filter(is_free).collect();
        prop_assert_eq!(pool.next_free(&taken), free.first().copied());
        prop_assert_eq!(pool.blocks(), 1 << split);
        prop_assert_eq!(pool.used_blocks(&taken), pool.blocks() - free.len() as u128);
    }

    #[test]
    fn taking_each_proposal_fills_the_range_exactly(range in network(4..=10), split in 0..=4u8) {
        let (pool, mut taken) = (Pool::new(range, range.prefix_len() + split).unwrap(), Vec::new());
        while let Some(block) = pool.next_free(&taken) {
            prop_assert!(range.contains(&block) && !taken.iter().any(|other| overlap(other, &block)));
            taken.push(block);
        }
        prop_assert_eq!(taken.len(), 1 << split);
    }
}

#[test]
fn a_vast_range_is_not_walked() {
    let vast = pool("8000::/1", 128);
    assert_eq!(vast.next_free(&[net("8000::/2"), net("c000::/128")]), Some(net("c000::1/128")));
    assert_eq!((vast.next_free(&[net("::/0")]), vast.used_blocks(&[net("::/0")])), (None, 1 << 127));
    assert_eq!(vast.next_free(&[net("0.0.0.0/0")]), Some(net("8000::/128")));
}

#[test]
fn a_range_is_one_aligned_network_that_its_blocks_fit() {
    for text in ["", "10.0.0.0", "10.0.0.0/33", "0.0.0.0/0", "10.0.0.0/16,10.1.0.0/16"] {
        assert!(parse_range(text).is_err(), "{text}");
    }
    assert_eq!(parse_range("10.130.0.0/12").unwrap_err(), "A /12 starts at 10.128.0.0/12.");
    assert!(Pool::new(net("10.0.0.0/16"), 15).is_err() && Pool::new(net("10.0.0.0/16"), 33).is_err());
    let defaults = ["10.0.0.0/8", "10.0.0.0/16", "10.0.0.0/21", "10.0.0.0/26", "fd00::/48"];
    assert_eq!(defaults.map(|range| Network::Pods.default_block_prefix(net(range))), [16, 20, 22, 26, 56]);
}
