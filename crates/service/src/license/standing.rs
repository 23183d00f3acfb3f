//! The licence's state, from the file, the installation's first start and the time.

use model::license::LicenseState;

use super::file::{Kind, Terms};

const DAY: i64 = 24 * 60 * 60 * 1000;
const TRIAL_DAYS: i64 = 30;
const TRIAL_ENDING_DAYS: i64 = 7;
const EXPIRING_DAYS: i64 = 30;
const ACTIVATION_DAYS: i64 = 30;

#[derive(Debug, PartialEq)]
pub struct Standing {
    pub state: LicenseState,
    pub days_left: u32,
    /// What is happening, as the first half of a sentence.
    pub situation: String,
}

/// Times are in milliseconds.
pub fn standing(terms: Option<&Terms>, first_started_at: i64, now: i64) -> Standing {
    let until = |state, end: i64, situation: &str| {
        let days_left = u32::try_from((end - now + DAY - 1) / DAY).unwrap_or_default();
        let unit = if days_left == 1 { "day" } else { "days" };
        Standing { state, days_left, situation: format!("{situation} {days_left} {unit}") }
    };
    let read_only = |situation: String| Standing { state: LicenseState::ReadOnly, days_left: 0, situation };

    let is_trial = terms.is_none_or(|terms| terms.kind == Kind::Trial);
    let expiry = terms.map_or(first_started_at + TRIAL_DAYS * DAY, |terms| terms.expires_at.as_millisecond());
    let end = expiry + terms.map_or(0, |terms| i64::from(terms.grace_days)) * DAY;
    let ended = if is_trial { "The trial has ended" } else { "The licence has expired" };
    let activate_by = terms.filter(|terms| !is_trial && terms.installation_id.is_none()).map(|terms| {
        first_started_at.max(terms.issued_at.map_or(0, |issued| issued.as_millisecond())) + ACTIVATION_DAYS * DAY
    });

    match activate_by.filter(|due| *due < end) {
        _ if now >= end => read_only(ended.into()),
        Some(due) if now >= due => read_only("The licence was not activated in time".into()),
        Some(due) => until(LicenseState::ActivationDue, due, "The licence has to be activated within"),
        None if now >= expiry => until(LicenseState::Grace, end, &format!("{ended}, and the grace period ends in")),
        None if is_trial => {
            let is_ending = expiry - now <= TRIAL_ENDING_DAYS * DAY;
            until(if is_ending { LicenseState::TrialEnding } else { LicenseState::Trial }, expiry, "The trial ends in")
        }
        None if expiry - now <= EXPIRING_DAYS * DAY => until(LicenseState::Expiring, expiry, "The licence expires in"),
        None => until(LicenseState::Valid, expiry, "The licence is valid for another"),
    }
}

impl Standing {
    pub fn message(&self, terms: Option<&Terms>, enforced: bool) -> String {
        let is_last_stage = matches!(self.state, LicenseState::Grace | LicenseState::ActivationDue);
        let has_grace = !is_last_stage && terms.is_some_and(|terms| terms.grace_days > 0);
        let when = if has_grace { "after a grace period" } else { "then" };
        let situation = &self.situation;
        match (self.state, enforced) {
            (LicenseState::Valid, _) => format!("{situation}."),
            (LicenseState::ReadOnly, true) => {
                format!("{situation}, so Capstan is read-only until a valid licence is installed.")
            }
            (LicenseState::ReadOnly, false) => {
                format!("{situation}. Licensing is not enforced; once it is, Capstan would be read-only.")
            }
            (_, true) => format!("{situation}. Capstan becomes read-only {when}."),
            (_, false) => {
                format!("{situation}. Licensing is not enforced; once it is, Capstan would become read-only {when}.")
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use LicenseState::*;

    use super::*;
    use crate::timestamp;

    const START: i64 = 20_000 * DAY;

    fn terms(kind: Kind, expiry_day: i64, grace_days: u16, activated: bool) -> Terms {
        Terms {
            licensee: "Example Ltd".into(),
            kind,
            issued_at: None,
            expires_at: timestamp(START + expiry_day * DAY),
            grace_days,
            installation_id: activated.then(|| "here".into()),
        }
    }

    /// Each boundary is a day, what holds a millisecond before it, and what holds from then on.
    type Boundary = (i64, (LicenseState, u32), (LicenseState, u32));

    fn assert_boundaries(terms: Option<Terms>, boundaries: &[Boundary]) {
        let at = |now| {
            let standing = standing(terms.as_ref(), START, now);
            (standing.state, standing.days_left)
        };
        for (day, before, after) in boundaries {
            assert_eq!((at(START + day * DAY - 1), at(START + day * DAY)), (*before, *after), "day {day}");
        }
    }

    #[test]
    fn without_a_file_there_is_a_trial_from_the_first_start() {
        assert_boundaries(
            None,
            &[(1, (Trial, 30), (Trial, 29)), (23, (Trial, 8), (TrialEnding, 7)), (30, (TrialEnding, 1), (ReadOnly, 0))],
        );
    }

    #[test]
    fn a_trial_file_needs_no_activation() {
        assert_boundaries(
            Some(terms(Kind::Trial, 90, 2, false)),
            &[(83, (Trial, 8), (TrialEnding, 7)), (90, (TrialEnding, 1), (Grace, 2)), (92, (Grace, 1), (ReadOnly, 0))],
        );
    }

    #[test]
    fn a_full_licence_warns_then_gives_its_grace() {
        assert_boundaries(
            Some(terms(Kind::Full, 365, 14, true)),
            &[(335, (Valid, 31), (Expiring, 30)), (365, (Expiring, 1), (Grace, 14)), (379, (Grace, 1), (ReadOnly, 0))],
        );
        assert_boundaries(Some(terms(Kind::Full, 365, 0, true)), &[(365, (Expiring, 1), (ReadOnly, 0))]);
    }

    #[test]
    fn activation_is_due_from_the_first_start_or_the_issue_whichever_is_later() {
        let issued =
            |day: i64| Terms { issued_at: Some(timestamp(START + day * DAY)), ..terms(Kind::Full, 365, 14, false) };
        assert_boundaries(Some(terms(Kind::Full, 365, 14, false)), &[(30, (ActivationDue, 1), (ReadOnly, 0))]);
        assert_boundaries(Some(issued(-50)), &[(30, (ActivationDue, 1), (ReadOnly, 0))]);
        assert_boundaries(Some(issued(100)), &[(130, (ActivationDue, 1), (ReadOnly, 0))]);
        // It runs out before activation would be due.
        assert_boundaries(Some(terms(Kind::Full, 10, 5, false)), &[(10, (Expiring, 1), (Grace, 5))]);
    }

    #[test]
    fn the_message_says_what_happens_or_what_would() {
        let full = terms(Kind::Full, 365, 14, true);
        let message =
            |day: i64, enforced| standing(Some(&full), START, START + day * DAY).message(Some(&full), enforced);
        assert_eq!(message(364, true), "The licence expires in 1 day. Capstan becomes read-only after a grace period.");
        assert_eq!(
            message(370, false),
            "The licence has expired, and the grace period ends in 9 days. \
             Licensing is not enforced; once it is, Capstan would become read-only then."
        );
        assert!(message(400, true).contains("Capstan is read-only"));
        assert!(message(400, false).ends_with("once it is, Capstan would be read-only."));
    }
}
