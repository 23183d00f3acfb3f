//! Limits failed sign-ins. Successes cost nothing, so a busy script never locks itself out.

use std::{
    collections::HashMap,
    net::{IpAddr, Ipv6Addr},
    time::{Duration, Instant},
};

use model::Problem;
use parking_lot::Mutex;

#[derive(Clone, PartialEq, Eq, Hash)]
enum Scope {
    AccountFromAddress(String, IpAddr),
    Account(String),
    Address(IpAddr),
}

impl Scope {
    /// How many failures may come at once, and how long each takes to be forgiven.
    fn allowance(&self) -> (u32, Duration) {
        match self {
            Self::AccountFromAddress(..) => (10, Duration::from_secs(30)),
            // Looser, so that one address cannot lock an account's owner out.
            Self::Account(_) => (50, Duration::from_secs(10)),
            Self::Address(_) => (50, Duration::from_secs(3)),
        }
    }

    fn all(username: &str, address: IpAddr) -> [Self; 3] {
        // One IPv6 host commonly has a whole /64.
        let address = match address.to_canonical() {
            IpAddr::V6(address) => Ipv6Addr::from_bits(address.to_bits() >> 64 << 64).into(),
            address => address,
        };
        [Self::AccountFromAddress(username.into(), address), Self::Account(username.into()), Self::Address(address)]
    }
}

/// For each scope, when all of its failures will have been forgiven.
#[derive(Default)]
pub struct Throttle(Mutex<HashMap<Scope, Instant>>);

impl Throttle {
    pub fn check(&self, username: &str, address: IpAddr, now: Instant) -> Result<(), Problem> {
        let debts = self.0.lock();
        let wait = |scope: Scope| {
            let (burst, each) = scope.allowance();
            Some(debts.get(&scope)?.saturating_duration_since(now).saturating_sub(each * (burst - 1)))
        };
        match Scope::all(username, address).into_iter().filter_map(wait).max().filter(|wait| !wait.is_zero()) {
            Some(wait) => {
                Err(Problem::new(429, format!("Too many failed sign-ins. Try again in {} s.", wait.as_secs() + 1)))
            }
            None => Ok(()),
        }
    }

    pub fn record_failure(&self, username: &str, address: IpAddr, now: Instant) {
        let mut debts = self.0.lock();
        debts.retain(|_, forgiven_at| *forgiven_at > now);
        for scope in Scope::all(username, address) {
            let (_, each) = scope.allowance();
            *debts.entry(scope).or_insert(now) += each;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ten_failures_hold_one_address_back_for_half_a_minute() {
        let (throttle, start) = (Throttle::default(), Instant::now());
        let [here, there]: [IpAddr; 2] = [[127, 0, 0, 1].into(), [127, 0, 0, 2].into()];
        for _ in 0..10 {
            assert!(throttle.check("admin", here, start).is_ok());
            throttle.record_failure("admin", here, start);
        }
        assert_eq!(throttle.check("admin", here, start).unwrap_err().status, 429);
        assert!(throttle.check("admin", there, start).is_ok());
        assert!(throttle.check("other", here, start).is_ok());
        assert!(throttle.check("admin", here, start + Duration::from_secs(30)).is_ok());
    }

    #[test]
    fn changing_the_name_or_the_address_does_not_escape_it() {
        let (throttle, start) = (Throttle::default(), Instant::now());
        for index in 0..50 {
            throttle.record_failure(&format!("user{index}"), [127, 0, 1, 1].into(), start);
            throttle.record_failure("admin", [127, 0, 2, index].into(), start);
        }
        assert!(throttle.check("fresh", [127, 0, 1, 1].into(), start).is_err());
        assert!(throttle.check("admin", [127, 0, 3, 1].into(), start).is_err());
    }
}
