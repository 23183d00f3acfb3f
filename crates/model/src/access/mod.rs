//! Who may do what: actions, resource names (KRNs) and policies.

mod action;
mod krn;
mod policy;

pub use action::Action;
pub use krn::{KrnPattern, Resource};
pub use policy::{Effect, Grants, Rules, Statement};
