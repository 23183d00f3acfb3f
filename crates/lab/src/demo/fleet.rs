//! The demo's clusters.

use anyhow::Result;
use serde_json::{Value, json};

use super::history::{
    Historian, Plan,
    State::{self, Healthy, Paused, Staged},
    VCLUSTER,
};
use crate::{ApiVersion, sim::Fault};

const TALOS: &str = "talos-kubevirt";
const VSPHERE: &str = "vsphere-standard";
const METAL: &str = "metal3-baremetal";

/// Team (the namespace is `proj-<team>`), name, env, class, version, control-plane size, groups, age in days, state.
type Row = (Text, Text, Text, Text, Text, usize, &'static [(Text, usize)], i64, State);
type Text = &'static str;

#[rustfmt::skip]
const FRANKFURT: [Row; 24] = [
    ("demo", "shop", "dev", TALOS, "v1.36.2", 1, &[("md0", 2)], 6, Healthy),
    ("demo", "sandbox", "dev", "docker-dev", "v1.36.1", 1, &[("md0", 1)], 0, Healthy),
    ("demo", "preview", "dev", VCLUSTER, "", 0, &[], 2, Healthy),
    ("demo", "workshop", "dev", "kamaji-kubevirt", "v1.36.2", 2, &[("md0", 2)], 11, Healthy),
    ("retail", "shop", "prod", TALOS, "v1.35.4", 3, &[("md0", 4), ("burst", 2)], 412, Healthy),
    ("retail", "shop-staging", "staging", TALOS, "v1.36.2", 1, &[("md0", 2)], 398, Healthy),
    ("retail", "checkout", "prod", TALOS, "v1.35.4", 3, &[("md0", 8)], 287, Staged(Fault::EndlessUpgrade)),
    ("retail", "catalog", "prod", VSPHERE, "v1.35.4", 3, &[("md0", 3)], 233, Healthy),
    ("retail", "search", "prod", TALOS, "v1.35.4", 3, &[("md0", 4)], 154, Staged(Fault::NodeNotReady)),
    ("payments", "payments", "prod", VSPHERE, "v1.35.4", 3, &[("md0", 3)], 530, Healthy),
    ("payments", "payments-staging", "staging", VSPHERE, "v1.36.1", 1, &[("md0", 2)], 521, Healthy),
    ("payments", "ledger", "prod", TALOS, "v1.34.6", 3, &[("md0", 4)], 344, Staged(Fault::DrainBlocked)),
    ("payments", "fraud-scoring", "prod", "aws-standard", "v1.35.4", 3, &[("md0", 2), ("spot", 4)], 97, Healthy),
    ("data", "warehouse", "prod", METAL, "v1.34.6", 3, &[("md0", 4)], 610, Healthy),
    ("data", "ml-training", "prod", TALOS, "v1.36.1", 1, &[("md0", 1), ("gpu", 2)], 73, Healthy),
    ("data", "analytics", "staging", TALOS, "v1.35.4", 1, &[("md0", 2)], 126, Staged(Fault::FailingPatch)),
    ("data", "streaming", "prod", "aws-standard", "v1.35.4", 3, &[("burst", 3)], 188, Healthy),
    ("data", "notebooks", "dev", "kamaji-kubevirt", "v1.36.1", 2, &[("md0", 1)], 29, Healthy),
    ("platform", "observability", "prod", TALOS, "v1.36.2", 3, &[("md0", 3)], 455, Healthy),
    ("platform", "ci-runners", "prod", TALOS, "v1.36.2", 1, &[("burst", 2)], 301, Healthy),
    ("platform", "identity", "prod", TALOS, "v1.35.4", 3, &[("md0", 2)], 489, Healthy),
    ("platform", "archive", "staging", TALOS, "v1.33.7", 1, &[("md0", 1)], 702, Paused),
    ("edge", "depot-hamburg", "prod", METAL, "v1.34.3", 1, &[("md0", 2)], 215, Staged(Fault::TenantDown)),
    ("edge", "kiosk-berlin", "prod", "nimbus-edge", "v1.34.6", 1, &[], 48, Healthy),
];

#[rustfmt::skip]
const AMSTERDAM: [Row; 8] = [
    ("demo", "intranet", "dev", VSPHERE, "v1.33.7", 1, &[("md0", 2)], 140, Healthy),
    ("finance", "billing", "prod", VSPHERE, "v1.32.9", 3, &[("md0", 3)], 820, Healthy),
    ("finance", "billing-staging", "staging", VSPHERE, "v1.33.7", 1, &[("md0", 1)], 811, Healthy),
    ("finance", "erp", "prod", VSPHERE, "v1.31.12", 3, &[("md0", 2)], 870, Healthy),
    ("finance", "reporting", "prod", VSPHERE, "v1.32.9", 1, &[("burst", 2)], 365, Healthy),
    ("logistics", "routing", "prod", VSPHERE, "v1.33.7", 3, &[("md0", 2)], 590, Healthy),
    ("logistics", "tracking", "staging", VSPHERE, "v1.33.7", 1, &[("md0", 2)], 266, Healthy),
    ("logistics", "depot-rotterdam", "prod", METAL, "v1.32.9", 1, &[("md0", 2)], 477, Healthy),
];

/// Every object of the fleet on the supervisor that serves `api`.
pub fn fleet(api: ApiVersion) -> Result<Vec<Value>> {
    let (rows, region, seed) = api.pick((&AMSTERDAM[..], "eu-west", 1), (&FRANKFURT[..], "eu-central", 2));
    let mut historian = Historian::new(api, seed);
    let mut objects = Vec::new();
    for &(team, name, env, class, version, control_plane, groups, age_in_days, state) in rows {
        let (namespace, labels) = (&format!("proj-{team}"), json!({"env": env, "team": team, "region": region}));
        let plan = Plan { namespace, name, class, version, control_plane, groups, labels, age_in_days, state };
        objects.extend(historian.tell(&plan)?);
    }
    Ok(objects)
}
