use anyhow::Result;
use lab::{ApiVersion, Object};
use serde_json::{Value, json};

use crate::support::{Space, condition, eventually, is, modern, recording};

const MILESTONES: [&str; 7] = [
    "TopologyReconciled",
    "InfrastructureReady",
    "RemoteConnectionProbe",
    "ControlPlaneInitialized",
    "ControlPlaneAvailable",
    "WorkersAvailable",
    "Available",
];

#[tokio::test]
async fn a_cluster_is_created_changed_and_deleted() -> Result<()> {
    tokio::try_join!(whole_life(ApiVersion::V1Beta1), whole_life(ApiVersion::V1Beta2)).map(drop)
}

async fn whole_life(version: ApiVersion) -> Result<()> {
    let space = Space::new(version, "life").await?;
    let workers = |replicas: usize| {
        let group = json!({"name": "md0", "class": "default-worker", "replicas": replicas});
        json!({"machineDeployments": [group]})
    };
    let variables = json!([{"name": "region", "value": "north"}]);
    let topology =
        json!({"version": "v1.34.1", "controlPlane": {"replicas": 3}, "workers": workers(2), "variables": variables});
    let created = space.create("vsphere-standard", topology).await?;
    rollout_done(&space).await?;
    assert_eq!(space.list("machines").await?.len(), 5);

    // A watch from the cluster's creation replays every state that it went through.
    let watch =
        format!("clusters?watch=true&timeoutSeconds=2&resourceVersion={}", created.text("metadata.resourceVersion"));
    let history = space.supervisor.get(&space.path(&watch)).await?;
    let history: Vec<Value> =
        history.as_str().unwrap_or_default().lines().map(serde_json::from_str).collect::<Result<_, _>>()?;
    assert_eq!(milestones(&history), MILESTONES);
    if let Some(recorded) = recording(version, "create")? {
        assert_eq!(milestones(&history), milestones(&recorded));
    }

    space.edit(json!({"paused": true})).await?;
    space.edit(json!({"topology": {"controlPlane": {"replicas": 1}, "workers": workers(1)}})).await?;
    eventually("it is paused", async || {
        let shop = space.shop().await?;
        Ok(is(&shop, "Paused") && condition(&shop, "Paused")["observedGeneration"] == *shop.at("metadata.generation"))
    })
    .await?;
    assert_eq!(space.list("machinedeployments").await?[0].at("spec.replicas"), 2);
    space.edit(json!({"paused": null})).await?;
    rollout_done(&space).await?;
    let before = space.list("machines").await?;
    assert_eq!(before.len(), 2);

    space.edit(json!({"topology": {"version": "v1.35.0"}})).await?;
    let retargeted = space.edit(json!({"topology": {"version": "v1.35.1"}})).await;
    assert!(retargeted.is_err_and(|error| format!("{error:#}").contains("still completing a previous upgrade")));
    rollout_done(&space).await?;
    let after = space.list("machines").await?;
    assert!(after.iter().all(|machine| before.iter().all(|old| old.name() != machine.name())));

    space.supervisor.delete(&space.path("clusters/shop")).await?;
    eventually("it is gone", async || Ok(space.list("clusters").await?.is_empty())).await?;
    for plural in ["machines", "machinedeployments", "kubeadmcontrolplanes"] {
        assert_eq!(space.list(plural).await?, [] as [Value; 0]);
    }
    let infrastructure = space.path("vsphereclusters").replace("/apis/", "/apis/infrastructure.");
    assert!(space.supervisor.get(&infrastructure).await?.items("items").is_empty());
    Ok(())
}

/// The order in which the key conditions first turn True.
fn milestones(events: &[Value]) -> Vec<&'static str> {
    let mut order = Vec::new();
    for cluster in events.iter().map(|event| &event["object"]).filter(|object| object.kind() == "Cluster") {
        let reached: Vec<_> =
            MILESTONES.into_iter().filter(|kind| is(cluster, kind) && !order.contains(kind)).collect();
        order.extend(reached);
    }
    order
}

/// Waits until the topology has been seen, every child matches it, and nothing is in motion.
async fn rollout_done(space: &Space) -> Result<()> {
    eventually("the rollout is done", async || {
        let cluster = space.shop().await?;
        let (version, reconciled) = (cluster.at("spec.topology.version"), condition(&cluster, "TopologyReconciled"));
        let (control_planes, groups) =
            (space.list("kubeadmcontrolplanes").await?, space.list("machinedeployments").await?);
        let settled = |owner: &Value| {
            let counts =
                [owner.at("status.replicas"), &modern(owner)["upToDateReplicas"], &modern(owner)["availableReplicas"]];
            owner.at("status.observedGeneration") == owner.at("metadata.generation")
                && counts.iter().all(|count| *count == owner.at("spec.replicas"))
        };
        let current = |machine: &Value| {
            !machine.is_deleting() && machine.at("spec.version") == version && is(machine, "UpToDate")
        };
        Ok(reconciled["status"] == "True"
            && reconciled["observedGeneration"] == *cluster.at("metadata.generation")
            && is(&cluster, "Available")
            && !["RollingOut", "ScalingUp", "ScalingDown"].iter().any(|kind| is(&cluster, kind))
            && control_planes.iter().all(|control_plane| control_plane.at("status.version") == version)
            && control_planes.iter().chain(&groups).all(settled)
            && space.list("machines").await?.iter().all(current))
    })
    .await
}

#[tokio::test]
async fn a_hosted_control_plane_has_no_machines_and_an_autoscaled_group_starts_at_its_minimum() -> Result<()> {
    let space = Space::new(ApiVersion::V1Beta2, "hosted").await?;
    let bound = "cluster.x-k8s.io/cluster-api-autoscaler-node-group";
    let metadata = json!({"annotations": {format!("{bound}-min-size"): "2", format!("{bound}-max-size"): "9"}});
    let groups = json!([{"name": "md0", "class": "default-worker", "metadata": metadata}]);
    space.create("kamaji-kubevirt", json!({"version": "v1.36.2", "workers": {"machineDeployments": groups}})).await?;
    rollout_done(&space).await?;
    let machines = space.list("machines").await?;
    assert_eq!(
        machines.iter().map(|machine| machine.label("cluster.x-k8s.io/control-plane")).collect::<Vec<_>>(),
        [None; 2]
    );
    Ok(())
}

#[tokio::test]
async fn a_missing_class_fails_the_topology_and_gives_no_phase() -> Result<()> {
    let space = Space::new(ApiVersion::V1Beta1, "classless").await?;
    space.create("absent", json!({"version": "v1.34.1"})).await?;
    eventually("it fails", async || {
        Ok(condition(&space.shop().await?, "TopologyReconciled")["reason"] == "ReconcileFailed")
    })
    .await?;
    assert!(!space.shop().await?.has("status.phase"));
    Ok(())
}
