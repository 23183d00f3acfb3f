//! Who may do what: actions, resource names (KRNs) and policies.

mod action;
mod built_in;
mod draft;
mod krn;
mod policy;

pub use action::Action;
pub use built_in::{ADMIN_POLICY, BUILT_IN, BuiltIn, PROJECT_MEMBER_POLICY};
pub use draft::{DraftStatement, MAX_STATEMENTS, check_statements};
pub use krn::{KrnPattern, Resource};
pub use policy::{Effect, Grants, Rules, Statement};
