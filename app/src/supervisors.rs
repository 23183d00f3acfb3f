//! Supervisors as several pages show them.

use leptos::prelude::*;
use model::{SupervisorRow, SupervisorState, supervisor_title};

use crate::{
    data::use_now,
    kit::{Glyph, Notice, Tone},
    text, urls,
};

pub fn label_glyph(label: Option<&str>) -> Glyph {
    match label.unwrap_or_default().to_ascii_lowercase().as_str() {
        "talos" => Glyph::SHIELD,
        "vmware" | "vsphere" => Glyph::LAYERS,
        "aws" | "azure" | "cloudstack" | "gcp" | "openstack" => Glyph::CLOUD,
        _ => Glyph::SERVER,
    }
}

pub fn state_look(state: SupervisorState) -> (Tone, Glyph, &'static str) {
    match state {
        SupervisorState::Ready => (Tone::Good, Glyph::CHECK_CIRCLE, "Ready"),
        SupervisorState::Connecting => (Tone::Busy, Glyph::PROGRESS, "Connecting"),
        SupervisorState::NotInstalled => (Tone::Neutral, Glyph::INFO, "No Cluster API"),
        SupervisorState::Forbidden => (Tone::Warn, Glyph::LOCK, "Access refused"),
        SupervisorState::Unreachable => (Tone::Bad, Glyph::UNPLUGGED, "Unreachable"),
        SupervisorState::Invalid => (Tone::Bad, Glyph::ALERT, "Invalid kubeconfig"),
    }
}

pub fn clusters_url(supervisor: &str) -> String {
    urls::with_query(&urls::fleet(), &[("supervisor", supervisor)])
}

pub fn namespace_url(supervisor: &str, namespace: &str) -> String {
    urls::with_query(&urls::fleet(), &[("supervisor", supervisor), ("q", &format!("namespace:{namespace}"))])
}

/// Its overview, or its clusters for someone who may not see that.
pub fn home_url(supervisor: &SupervisorRow) -> String {
    if supervisor.can.get_summary { urls::supervisor(&supervisor.name) } else { clusters_url(&supervisor.name) }
}

/// Why a supervisor's clusters cannot be read.
#[derive(Clone, Debug, PartialEq)]
pub struct Trouble {
    pub tone: Tone,
    pub glyph: Glyph,
    pub title: String,
    pub cause: Option<String>,
    pub advice: &'static str,
}

pub fn trouble(supervisor: &SupervisorRow) -> Option<Trouble> {
    let (before, after, advice) = match supervisor.state {
        SupervisorState::Ready => return None,
        SupervisorState::Connecting => ("Connecting to ", "", "Its clusters appear here as they are read."),
        SupervisorState::NotInstalled => {
            ("Cluster API is not installed on ", "", "Install it with clusterctl init. Capstan notices by itself.")
        }
        SupervisorState::Forbidden => {
            ("", " refuses Capstan's credential", "Renew the kubeconfig, or let its user list and watch Clusters.")
        }
        SupervisorState::Unreachable => {
            ("", " is unreachable", "Check the network and the address in its kubeconfig. Capstan keeps trying.")
        }
        SupervisorState::Invalid => {
            ("The kubeconfig of ", " cannot be used", "Correct the file, or replace the upload in Settings.")
        }
    };
    let (tone, glyph, _) = state_look(supervisor.state);
    let title = [before, supervisor_title(&supervisor.name), after].concat();
    Some(Trouble { tone, glyph, title, cause: supervisor.message.clone(), advice })
}

/// Nothing, for a supervisor that is ready.
pub fn trouble_notice(supervisor: &SupervisorRow) -> Option<AnyView> {
    let Trouble { tone, glyph, title, cause, advice } = trouble(supervisor)?;
    let now = use_now();
    let staleness = supervisor
        .stale_since
        .filter(|_| supervisor.clusters > 0)
        .map(|since| move || format!(" Its clusters are shown as they were {} ago.", text::age(since, now.get())));
    let words = cause.unwrap_or_else(|| advice.into());
    Some(view! { <Notice tone glyph title><span class="text-muted">{words}{staleness}</span></Notice> }.into_any())
}
