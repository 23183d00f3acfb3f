//! Address ranges that are handed out in blocks of one size. Time and memory depend on how many networks are taken,
//! never on the size of a range.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr};

pub use ipnet::IpNet;

/// The first and the last of some addresses or blocks.
type Span = (u128, u128);

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pool {
    range: IpNet,
    block_prefix: u8,
}

pub fn overlap(left: &IpNet, right: &IpNet) -> bool {
    left.contains(right) || right.contains(left)
}

/// Reads a range, or says what is wrong with it.
pub fn parse_range(text: &str) -> Result<IpNet, String> {
    match text.parse::<IpNet>() {
        Err(_) => Err("Give one range, such as 10.128.0.0/12 or fd00:10::/48.".into()),
        Ok(range) if range.prefix_len() == 0 => Err("This is every address there is. Give a narrower range.".into()),
        Ok(range) if range != range.trunc() => Err(format!("A /{} starts at {}.", range.prefix_len(), range.trunc())),
        Ok(range) => Ok(range),
    }
}

impl Pool {
    /// Fails, saying why, unless blocks of that size fit in the range.
    pub fn new(range: IpNet, block_prefix: u8) -> Result<Self, String> {
        let (widest, narrowest) = (range.prefix_len().max(1), range.max_prefix_len());
        match (widest..=narrowest).contains(&block_prefix) {
            true => Ok(Self { range: range.trunc(), block_prefix }),
            false => Err(format!("Give a prefix length from {widest} to {narrowest}.")),
        }
    }

    pub fn range(self) -> IpNet {
        self.range
    }

    pub fn block_prefix(self) -> u8 {
        self.block_prefix
    }

    pub fn blocks(self) -> u128 {
        self.last_block().saturating_add(1)
    }

    /// How many blocks share an address with one of `taken`.
    pub fn used_blocks(self, taken: &[IpNet]) -> u128 {
        self.used(taken).iter().fold(0, |sum, (first, last)| (last - first).saturating_add(1).saturating_add(sum))
    }

    /// The lowest block that shares no address with any of `taken`.
    pub fn next_free(self, taken: &[IpNet]) -> Option<IpNet> {
        let block = match self.used(taken).first() {
            Some(&(0, last)) if last == self.last_block() => return None,
            Some(&(0, last)) => last + 1,
            _ => 0,
        };
        let start = span(self.range).0 + (block << self.host_bits());
        let address = match self.range {
            IpNet::V4(_) => IpAddr::V4(Ipv4Addr::from_bits(start.try_into().ok()?)),
            IpNet::V6(_) => IpAddr::V6(Ipv6Addr::from_bits(start)),
        };
        IpNet::new(address, self.block_prefix).ok()
    }

    fn host_bits(self) -> u8 {
        self.range.max_prefix_len() - self.block_prefix
    }

    fn last_block(self) -> u128 {
        let (start, end) = span(self.range);
        (end - start) >> self.host_bits()
    }

    /// The numbers of the used blocks, as ascending runs with a gap between each two.
    fn used(self, taken: &[IpNet]) -> Vec<Span> {
        let (start, end) = span(self.range);
        let block_of = |address: u128| (address.clamp(start, end) - start) >> self.host_bits();
        let inside = taken.iter().filter(|network| overlap(network, &self.range)).map(|network| span(*network));
        let mut runs: Vec<Span> = inside.map(|(first, last)| (block_of(first), block_of(last))).collect();
        runs.sort_unstable();
        runs.dedup_by(|next, run| {
            let joins = next.0 <= run.1.saturating_add(1);
            if joins {
                run.1 = run.1.max(next.1);
            }
            joins
        });
        runs
    }
}

fn span(network: IpNet) -> Span {
    match network {
        IpNet::V4(network) => (network.network().to_bits().into(), network.broadcast().to_bits().into()),
        IpNet::V6(network) => (network.network().to_bits(), network.broadcast().to_bits()),
    }
}
