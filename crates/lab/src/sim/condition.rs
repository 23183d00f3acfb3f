//! Conditions in both styles, and where each API version puts the parts of a status.

use serde_json::{Value, json};

use super::Step;
use crate::{
    ApiVersion,
    object::{Object, merge, timestamp},
};

#[derive(Clone)]
pub struct Condition {
    pub kind: &'static str,
    /// `None` is Unknown.
    pub status: Option<bool>,
    pub reason: String,
    pub message: String,
}

impl Condition {
    pub fn new(kind: &'static str, status: Option<bool>, reason: &str) -> Self {
        Self { kind, status, reason: reason.to_owned(), message: String::new() }
    }

    pub fn yes(kind: &'static str, reason: &str) -> Self {
        Self::new(kind, Some(true), reason)
    }

    pub fn no(kind: &'static str, reason: &str) -> Self {
        Self::new(kind, Some(false), reason)
    }

    pub fn unknown(kind: &'static str, reason: &str) -> Self {
        Self::new(kind, None, reason)
    }

    /// True with `reason`, or False with `Not<reason>` and the problem as its message.
    pub fn unless(kind: &'static str, reason: &str, problem: Option<String>) -> Self {
        problem.map_or_else(|| Self::yes(kind, reason), |text| Self::no(kind, &format!("Not{reason}")).saying(&text))
    }

    /// A condition that rests at False, such as `ScalingUp`, and is True while there is something to say.
    pub fn activity(kind: &'static str, message: Option<String>) -> Self {
        message.map_or_else(|| Self::no(kind, &format!("Not{kind}")), |text| Self::yes(kind, kind).saying(&text))
    }

    /// Reads a new-style condition of an object.
    pub fn of(version: ApiVersion, object: &Value, kind: &'static str) -> Self {
        let found = find(object.items(version.conditions()), kind);
        let status = ["True", "False"].contains(&found.text("status")).then(|| found["status"] == "True");
        Self::new(kind, status, found.text("reason")).saying(found.text("message"))
    }

    /// Sums up the `source` condition of several objects: true only if it is true on all of them.
    pub fn across(version: ApiVersion, kind: &'static str, source: &'static str, objects: &[&Value]) -> Self {
        if objects.is_empty() {
            return Self::yes(kind, "NoReplicas");
        }
        let statuses: Vec<_> = objects.iter().map(|object| Self::of(version, object, source).status).collect();
        let mut summary = Self::unless(kind, source, quote(version, objects, source, |status| status != Some(true)));
        if statuses.contains(&None) && !statuses.contains(&Some(false)) {
            (summary.status, summary.reason) = (None, format!("{source}Unknown"));
        }
        summary
    }

    pub fn saying(self, message: &str) -> Self {
        Self { message: message.to_owned(), ..self }
    }

    pub fn named(&self, kind: &'static str) -> Self {
        Self { kind, ..self.clone() }
    }

    /// The same verdict under a legacy type and reason.
    pub fn legacy(&self, kind: &'static str, reason: &str) -> Self {
        Self { reason: reason.to_owned(), ..self.named(kind) }
    }

    pub fn is_true(&self) -> bool {
        self.status == Some(true)
    }

    fn render(&self, previous: &[Value], now: &str) -> Value {
        let status = self.status.map_or("Unknown", |status| if status { "True" } else { "False" });
        let previous = find(previous, self.kind);
        let since = if previous["status"] == status { previous.text("lastTransitionTime") } else { now };
        json!({"type": self.kind, "status": status, "lastTransitionTime": since})
    }
}

fn find<'a>(conditions: &'a [Value], kind: &str) -> &'a Value {
    conditions.iter().find(|condition| condition["type"] == kind).unwrap_or(&Value::Null)
}

/// One entry of a `* ` list, nesting a message that is a list itself.
pub fn bullet(subject: &str, message: &str) -> String {
    if message.starts_with("* ") {
        format!("* {subject}:\n  {}", message.replace('\n', "\n  "))
    } else {
        format!("* {subject}: {}", message.replace('\n', "\n    "))
    }
}

/// The lines as one message, if there are any.
pub fn lines(lines: impl IntoIterator<Item = String>) -> Option<String> {
    lines.into_iter().reduce(|text, line| format!("{text}\n{line}"))
}

/// Lists the messages of the objects whose `kind` condition has a notable status, joining those that say the same.
pub fn quote(
    version: ApiVersion,
    objects: &[&Value],
    kind: &'static str,
    notable: impl Fn(Option<bool>) -> bool,
) -> Option<String> {
    let mut entries: Vec<(&str, String, Vec<&str>)> = Vec::new();
    for object in objects {
        let condition = Condition::of(version, object, kind);
        if notable(condition.status) {
            match entries.iter_mut().find(|(kind, message, _)| *kind == object.kind() && *message == condition.message)
            {
                Some((_, _, names)) => names.push(object.name()),
                None => entries.push((object.kind(), condition.message, vec![object.name()])),
            }
        }
    }
    lines(entries.iter().map(|(kind, message, names)| {
        let more = if names.len() > 3 { format!(", ... ({} more)", names.len() - 3) } else { String::new() };
        let plural = if names.len() > 1 { "s" } else { "" };
        bullet(&format!("{kind}{plural} {}{more}", names[..names.len().min(3)].join(", ")), message)
    }))
}

/// A whole status, before it is laid out for an API version. Null fields are left out.
#[derive(Default)]
pub struct Status {
    /// Directly under `status`.
    pub fields: Value,
    /// Beside the new-style conditions.
    pub counts: Value,
    pub conditions: Vec<Condition>,
    /// Beside the legacy conditions.
    pub legacy_counts: Value,
    pub legacy: Vec<Condition>,
}

impl Status {
    pub fn write(self, object: &mut Value, version: ApiVersion, now: jiff::Timestamp) {
        let now = timestamp(now);
        let (mut modern, mut legacy) = (self.counts, self.legacy_counts);
        let render = |condition: &Condition| render_modern(object, version, condition, &now);
        modern["conditions"] = self.conditions.iter().map(render).collect();
        let render = |condition: &Condition| render_legacy(object, version, condition, &now);
        legacy["conditions"] = self.legacy.iter().map(render).collect();

        let mut status = json!({"observedGeneration": object.at("metadata.generation")});
        merge(&mut status, self.fields);
        match version {
            ApiVersion::V1Beta1 => {
                merge(&mut status, legacy);
                merge(&mut status["v1beta2"], modern);
            }
            ApiVersion::V1Beta2 => {
                merge(&mut status, modern);
                merge(&mut status["deprecated"]["v1beta1"], legacy);
            }
        }
        object["status"] = status;
    }
}

fn render_modern(object: &Value, version: ApiVersion, condition: &Condition, now: &str) -> Value {
    let mut rendered = condition.render(object.items(version.conditions()), now);
    rendered["reason"] = json!(condition.reason);
    rendered["message"] = json!(condition.message);
    rendered["observedGeneration"] = object.at("metadata.generation").clone();
    rendered
}

fn render_legacy(object: &Value, version: ApiVersion, condition: &Condition, now: &str) -> Value {
    let mut rendered = condition.render(object.items(version.legacy_conditions()), now);
    if !condition.is_true() {
        let (reason, severity) = match condition.reason.as_str() {
            "ReconcileFailed" => ("TopologyReconcileFailed", "Error"),
            reason @ ("ScalingUp" | "ScalingDown" | "NodeConditionsFailed") => (reason, "Warning"),
            reason => (reason, "Info"),
        };
        let message = Some(&condition.message).filter(|message| !message.is_empty());
        merge(&mut rendered, json!({"reason": reason, "severity": severity, "message": message}));
    }
    rendered
}

impl Step<'_> {
    pub(super) fn condition(&self, object: &Value, kind: &'static str) -> Condition {
        Condition::of(self.version, object, kind)
    }

    /// Sets some conditions and leaves the rest of the status as it is.
    pub(super) fn set_conditions(&self, object: &mut Value, conditions: &[Condition]) {
        let now = timestamp(self.now);
        for condition in conditions {
            let modern = render_modern(object, self.version, condition, &now);
            upsert(object, self.version.conditions(), modern);
            if condition.kind == "TopologyReconciled" {
                let legacy = render_legacy(object, self.version, condition, &now);
                upsert(object, self.version.legacy_conditions(), legacy);
            }
        }
    }
}

fn upsert(object: &mut Value, path: &str, condition: Value) {
    let mut conditions = object.items(path).to_vec();
    match conditions.iter_mut().find(|existing| existing["type"] == condition["type"]) {
        Some(existing) => *existing = condition,
        None => conditions.push(condition),
    }
    *path.split('.').fold(object, |value, key| &mut value[key]) = conditions.into();
}
