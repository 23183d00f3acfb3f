//! May this user do this to that, and which statement decides?

use model::{
    FieldError, Problem,
    access::{Action, Effect, KrnPattern, Resource},
    iam::{Decision, Question, Ruling},
    operation::Simulate,
};

use super::refuse_if;
use crate::{
    access::{Holding, holdings},
    dispatch::{Perform, Performed},
    gate::Records,
};

impl Perform for Simulate {
    async fn perform(self, question: Question, records: Records) -> Performed<Self> {
        let at = |field, message| Problem::invalid(vec![FieldError::new(field, message)]);
        let user = records.find(&records.directory().users)?;
        let action = Action::from_name(question.action.trim());
        let action = action.ok_or_else(|| at("action", format!("There is no action \"{}\".", question.action)))?;
        let krn = KrnPattern::try_from(question.resource.trim().to_owned())
            .map_err(|fault| at("resource", format!("{fault}.")))?;
        let (segments, form) = (krn.segments(), action.resource_form());
        let is_of_form = action.resource_forms().iter().any(|form| fits(&segments, form));
        refuse_if(
            "resource",
            (!is_of_form).then(|| format!("Name one thing. {} is checked on krn:capstan:{form}.", action.name())),
        )?;

        let (resource, mut statements) = (Resource::from_segments(&segments), Vec::new());
        for Holding { policy, via, statements: held } in holdings(records.directory(), &records.name, user) {
            for (index, statement) in held.iter().enumerate().filter(|(_, it)| it.applies(action, resource)) {
                statements.push(Ruling {
                    policy: policy.into(),
                    via: via.clone(),
                    index,
                    statement: statement.clone(),
                });
            }
        }
        statements.sort_by_key(|ruling| ruling.statement.effect == Effect::Allow);

        let allowed = !user.disabled && statements.first().is_some_and(|it| it.statement.effect == Effect::Allow);
        let mut reason = match statements.first() {
            _ if user.disabled => "This user is disabled.".into(),
            None => "No statement allows it, and nothing is allowed by default.".to_owned(),
            Some(Ruling { policy, via, index, .. }) => {
                format!(
                    "Statement {} of {policy}, held {via}, {} it.",
                    index + 1,
                    if allowed { "allows" } else { "denies" }
                )
            }
        };
        if segments.get(2) == Some(&"cluster") && !matches!(resource, Resource::SupervisorRelease { .. }) {
            reason.push_str(
                " Statements about one project were not considered: name the cluster with its project for those.",
            );
        }
        Ok(Decision { allowed, reason, statements }.into())
    }
}

/// Whether each segment is the form's own word, or a name in place of a `<placeholder>`.
fn fits(segments: &[&str], form: &str) -> bool {
    let fills =
        |(segment, slot): (&&str, &str)| if slot.starts_with('<') { !segment.contains('*') } else { *segment == slot };
    segments.len() == form.split(':').count() && segments.iter().zip(form.split(':')).all(fills)
}
