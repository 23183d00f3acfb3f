//! Statements as someone typed them. The editor and the service check them alike.

use serde::{Deserialize, Serialize};

use super::{Action, Effect, KrnPattern, Statement, policy::action_matches};
use crate::FieldError;

pub const MAX_STATEMENTS: usize = 1000;
/// Of pairs of an action and a resource, in all statements together.
const MAX_ENTRIES: usize = 10_000;
const MAX_ACTIONS: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct DraftStatement {
    pub effect: String,
    pub actions: Vec<String>,
    pub resources: Vec<String>,
}

/// Faults are named from `list`, as in `statements[0].actions[2]`.
pub fn check_statements(list: &str, drafts: &[DraftStatement]) -> Result<Vec<Statement>, Vec<FieldError>> {
    let entries: usize = drafts.iter().map(|draft| draft.actions.len().max(1) * draft.resources.len().max(1)).sum();
    if !(1..=MAX_STATEMENTS).contains(&drafts.len()) || entries > MAX_ENTRIES {
        let limits = format!(
            "Give from 1 to {MAX_STATEMENTS} statements, with at most {MAX_ENTRIES} pairs of action and resource."
        );
        return Err(vec![FieldError::new(list, limits)]);
    }
    let mut errors = Vec::new();
    let check = |(index, draft): (usize, &DraftStatement)| {
        draft.check(&mut |field, message| errors.push(FieldError::new(format!("{list}[{index}].{field}"), message)))
    };
    let statements = drafts.iter().enumerate().map(check).collect();
    if errors.is_empty() { Ok(statements) } else { Err(errors) }
}

impl DraftStatement {
    /// Those that its names and wildcards stand for.
    pub fn named_actions(&self) -> impl Iterator<Item = Action> {
        let is_named = |action: &Action| self.actions.iter().any(|typed| action_matches(typed.trim(), action.name()));
        Action::ALL.iter().copied().filter(is_named)
    }

    fn check(&self, refuse: &mut dyn FnMut(String, String)) -> Statement {
        let effect = match self.effect.trim().to_ascii_lowercase().as_str() {
            "allow" => Effect::Allow,
            "deny" => Effect::Deny,
            _ => {
                refuse("effect".into(), "Choose Allow or Deny.".into());
                Effect::Deny
            }
        };
        if !(1..=MAX_ACTIONS).contains(&self.actions.len()) {
            refuse("actions".into(), format!("Name from 1 to {MAX_ACTIONS} actions."));
        }
        if self.resources.is_empty() {
            refuse("resources".into(), "Name at least one resource.".into());
        }
        let mut statement = Statement { effect, actions: Vec::new(), resources: Vec::new() };
        for (index, typed) in self.actions.iter().map(|typed| typed.trim()).enumerate() {
            match Action::ALL.iter().any(|action| action_matches(typed, action.name())) {
                true => statement.actions.push(Action::from_name(typed).map_or(typed, |known| known.name()).into()),
                false => refuse(format!("actions[{index}]"), format!("There is no action \"{typed}\".")),
            }
        }
        for (index, typed) in self.resources.iter().enumerate() {
            match KrnPattern::typed(typed) {
                Ok(pattern) => statement.resources.push(pattern),
                Err(fault) => refuse(format!("resources[{index}]"), format!("{fault}.")),
            }
        }
        statement
    }
}
