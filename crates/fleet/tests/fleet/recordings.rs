//! Verdicts against what the real controllers did.

use std::{collections::BTreeSet, fs, path::Path};

use fleet::{facts::Key, index::Index};
use jiff::{SignedDuration, Timestamp};
use model::{ClusterDetail, HealthState, MilestoneState};
use serde_json::Value;

use crate::support::{feed, listed_index, read_story, recording_folders};

struct Replay {
    index: Index,
    /// When the story's `t` was 0.
    start: Timestamp,
    now: Timestamp,
}

impl Replay {
    fn new(lines: &[Value]) -> Self {
        // An object is never stored before the times in it, so the latest such bound is the closest.
        let bound = |line: &Value| Some(latest_time(&line["object"])? - seconds(line));
        let start = lines.iter().filter(|line| line["event"] != "EXISTING").filter_map(bound).max().unwrap();
        Self { index: listed_index(), start, now: start }
    }

    fn play(&mut self, line: &Value) -> Option<ClusterDetail> {
        // As in the console, time passes between events too.
        let then = self.start + seconds(line);
        while self.now < then {
            self.pass(SignedDuration::from_secs(1).min(then.duration_since(self.now)));
        }
        if line["event"].is_string() {
            feed(&mut self.index, &line["object"], line["event"] == "DELETED");
        }
        self.pass(SignedDuration::ZERO)
    }

    fn pass(&mut self, time: SignedDuration) -> Option<ClusterDetail> {
        self.now += time;
        self.index.pass_time();
        self.index.settle(self.now);
        let row = self.index.clusters().next()?.row.clone();
        self.index.detail(&Key::new(&row.namespace, &row.name), self.now)
    }
}

fn seconds(line: &Value) -> SignedDuration {
    SignedDuration::from_secs_f64(line["t"].as_f64().unwrap_or(0.0))
}

fn latest_time(value: &Value) -> Option<Timestamp> {
    let of_field = |(key, value): (&String, &Value)| match key.as_str() {
        "lastTransitionTime" | "creationTimestamp" => value.as_str()?.parse().ok(),
        _ => latest_time(value),
    };
    match value {
        Value::Object(fields) => fields.iter().filter_map(of_field).max(),
        Value::Array(values) => values.iter().filter_map(latest_time).max(),
        _ => None,
    }
}

/// Checks every story, and reports all that fail.
fn each_story(check: impl Fn(&str, &[Value]) -> Result<(), String>) {
    let mut failures = Vec::new();
    for path in
        recording_folders().iter().flat_map(|folder| fs::read_dir(folder).unwrap()).map(|file| file.unwrap().path())
    {
        let name = path.file_name().map(Path::new).and_then(Path::file_prefix).unwrap().to_str().unwrap();
        if name != "admission" {
            failures.extend(check(name, &read_story(&path)).err().map(|fault| format!("{}: {fault}", path.display())));
        }
    }
    assert!(failures.is_empty(), "{}", failures.join("\n"));
}

/// The state once enough time has passed, and words that its reason must hold.
fn expected(truth: &str) -> (HealthState, &'static str) {
    let causes = [
        ("does not answer", HealthState::Down, "does not answer"),
        ("no infrastructure", HealthState::Stuck, "Waiting for infrastructure (machine shop-"),
        ("legacyProxy", HealthState::Stuck, "legacyProxy"),
        ("stuck: the class does not exist", HealthState::Stuck, "standrad does not exist"),
        ("a template", HealthState::Stuck, "ClusterClass is not successfully reconciled"),
        ("no Node appears", HealthState::Stuck, "Node has not joined"),
        ("paused cluster", HealthState::Stuck, "while it is paused"),
        ("pre-drain hook", HealthState::Stuck, "pre-drain hooks"),
        ("PodDisruptionBudget", HealthState::Stuck, "PodDisruptionBudget"),
        ("no CNI", HealthState::Stuck, "no CNI"),
        ("deferred: md1", HealthState::Paused, "md1"),
        ("paused", HealthState::Paused, "resumed"),
        ("done", HealthState::Healthy, ""),
    ];
    causes.into_iter().find(|(words, ..)| truth.contains(words)).map(|(_, state, reason)| (state, reason)).unwrap()
}

#[test]
fn each_story_gets_the_verdict_that_was_staged() {
    each_story(|_, lines| {
        for (position, truth) in lines.iter().enumerate().filter_map(|(n, line)| Some((n, line["truth"].as_str()?))) {
            let mut replay = Replay::new(lines);
            let at_once = lines[..=position].iter().map(|line| replay.play(line)).last().unwrap();
            let later = replay.pass(SignedDuration::from_mins(25));
            let Some(ClusterDetail { cluster, timeline, .. }) = later else {
                (truth == "deleted").then_some(()).ok_or(format!("{truth}, but the cluster is gone"))?;
                continue;
            };
            let (state, words) = expected(truth);
            let blocked = timeline.milestones.iter().any(|milestone| milestone.state == MilestoneState::Blocked);
            let first = at_once.unwrap().cluster.health.clone();
            let is_right = cluster.health.state == state
                && cluster.health.reason.as_deref().unwrap_or_default().contains(words)
                && timeline.done == (truth == "done")
                && blocked != (truth == "done")
                // Before time has told, a stuck change may still read as a slow one. It never reads as healthy.
                && (first.state == state || (state == HealthState::Stuck && first.state == HealthState::Progressing));
            is_right.then_some(()).ok_or(format!("{truth}, but {first:?}, then {:?}, {timeline:?}", cluster.health))?;
        }
        Ok(())
    });
}

#[test]
fn a_change_that_goes_well_never_looks_like_a_failure() {
    each_story(|name, lines| {
        let mut replay = Replay::new(lines);
        let details = lines.iter().filter_map(|line| Some((line, replay.play(line)?)));
        let mut alarms = details.filter(|(line, detail)| {
            let state = detail.cluster.health.state;
            line["event"] != "EXISTING" && (state.needs_attention() || state == HealthState::Unknown)
        });
        match alarms.next().filter(|_| !name.contains("stuck")) {
            Some((line, detail)) => Err(format!("at {}: {:?}", line["t"], detail.cluster.health)),
            None => Ok(()),
        }
    });
}

#[test]
fn an_edit_is_not_done_until_its_last_machine_has_come_or_gone() {
    each_story(|name, lines| {
        // These do not move the Cluster's generation, so it stays done until the change starts.
        if ["class-edit", "replace-a-machine", "hosted-stuck-disruption-budget"].contains(&name) {
            return Ok(());
        }
        let is_of = |line: &Value, kind| line["object"]["kind"] == kind;
        let comes_or_goes =
            |line: &Value| is_of(line, "Machine") && (line["event"] == "ADDED" || line["event"] == "DELETED");
        let Some(last_machine) = lines.iter().rposition(comes_or_goes) else { return Ok(()) };
        let (mut replay, mut generations) = (Replay::new(lines), BTreeSet::new());
        for line in &lines[..=last_machine] {
            if is_of(line, "Cluster") {
                generations.insert(line["object"]["metadata"]["generation"].as_i64());
            }
            let done = replay.play(line).is_some_and(|detail| detail.timeline.done);
            if done && generations.len() > 1 {
                return Err(format!("done early, at {}", line["t"]));
            }
        }
        Ok(())
    });
}

#[test]
fn each_kind_of_change_has_its_own_word() {
    each_story(|name, lines| {
        let wanted = match name {
            "create" => "Creating",
            "delete" => "Deleting",
            "upgrade" | "upgrade-two-minors" | "upgrade-deferred" => "Upgrading",
            "scale-workers-up" | "scale-workers-to-zero" | "scale-control-plane" => "Scaling",
            "variable-everywhere" | "class-edit" => "Updating",
            _ => return Ok(()),
        };
        let mut replay = Replay::new(lines);
        let mut words: Vec<String> =
            lines.iter().filter_map(|line| replay.play(line)).map(|it| it.cluster.health.word.clone()).collect();
        words.retain(|word| word != "Healthy");
        let share = words.iter().filter(|word| *word == wanted).count() * 100 / words.len();
        (share > 50)
            .then_some(())
            .ok_or(format!("{wanted} only {share}% of the time: {:?}", BTreeSet::from_iter(words)))
    });
}
