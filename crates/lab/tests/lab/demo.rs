use anyhow::{Context, Result};
use lab::{Lab, Object, Options};
use serde_json::{Value, json};

use crate::support::{condition, eventually, is};

#[tokio::test]
async fn the_demo_has_its_staged_fleet_and_outlasts_an_outage() -> Result<()> {
    let lab = Lab::demo(Options { upstream_classes: true, ..Options::default() }).await?;
    let (frankfurt, amsterdam) = (lab.supervisor("fra-prod"), lab.supervisor("ams-legacy"));
    let kubeconfigs = lab.kubeconfigs_dir().to_owned();
    let kubectl = async |supervisor: &str| {
        let mut command = tokio::process::Command::new("kubectl");
        command.arg("--kubeconfig").arg(kubeconfigs.join(format!("{supervisor}.yaml")));
        command.args(["get", "--raw", "/api/v1/nodes"]).output().await
    };
    assert!(String::from_utf8(kubectl("fra-prod").await?.stdout)?.contains("fra-worker-1"));
    assert!(String::from_utf8(kubectl("sin-edge").await?.stderr)?.contains("refused"));
    assert!(frankfurt.kubeconfig_requests()? > 0);
    assert_eq!(amsterdam.kubeconfig_requests()?, 0);

    // The simulation has to find its feet again after an outage.
    amsterdam.stop().await?;
    assert!(amsterdam.get("/readyz").await.is_err());
    amsterdam.start().await?;
    let intranet = "/apis/cluster.x-k8s.io/v1beta1/namespaces/proj-demo/clusters/intranet";
    amsterdam.merge_patch(intranet, json!({"spec": {"paused": true}})).await?;
    eventually("intranet is paused", async || Ok(is(&amsterdam.get(intranet).await?, "Paused"))).await?;
    assert_eq!(amsterdam.get("/apis/cluster.x-k8s.io/v1beta1/clusters").await?.items("items").len(), 8);

    let clusters = frankfurt.get("/apis/cluster.x-k8s.io/v1beta2/clusters").await?;
    let having = |kind: &str, status: &str| -> Vec<&str> {
        let found = clusters.items("items").iter().filter(|cluster| condition(cluster, kind)["status"] == status);
        found.map(Object::name).collect()
    };
    assert_eq!(having("Available", "False"), ["analytics", "depot-hamburg", "search"]);
    assert_eq!(having("Available", "True").iter().filter(|name| **name == "shop").count(), 2);
    assert_eq!(having("RemoteConnectionProbe", "False"), ["depot-hamburg"]);
    assert_eq!(having("RollingOut", "True"), ["checkout"]);
    assert_eq!(having("Paused", "True"), ["archive"]);
    let machines = frankfurt.get("/apis/cluster.x-k8s.io/v1beta2/namespaces/proj-payments/machines").await?;
    let draining = machines.items("items").iter().find(|machine| machine.is_deleting()).context("nothing drains")?;
    assert!(condition(draining, "Deleting").text("message").contains("disruption budget"));

    // What went straight into etcd is valid, and at rest: none of it was written after the simulation began.
    let revision = |object: &Value| object.text("metadata.resourceVersion").parse::<u64>();
    let webhooks = "/apis/admissionregistration.k8s.io/v1/mutatingwebhookconfigurations/simulated-cluster-api";
    for (supervisor, namespace) in
        [(frankfurt, "proj-demo"), (frankfurt, "proj-payments"), (amsterdam, "proj-demo"), (amsterdam, "proj-finance")]
    {
        let began = revision(&supervisor.get(webhooks).await?)?;
        for plural in ["clusterclasses", "clusters", "machinepools", "machines"] {
            let version = supervisor.api_version().as_str();
            let path = format!("/apis/cluster.x-k8s.io/{version}/namespaces/{namespace}/{plural}");
            let objects = supervisor.get(&path).await?;
            for object in objects.items("items").iter().filter(|object| !object.name().starts_with("intranet")) {
                assert!(revision(object)? < began, "{} was rewritten", object.name());
                let mut copy = object.clone();
                copy["metadata"] = json!({"name": "copy"});
                supervisor.create(&format!("{path}?dryRun=All&fieldValidation=Strict"), copy).await?;
            }
        }
    }

    if lab::shared_dir().is_some() {
        let upstream = "/apis/cluster.x-k8s.io/v1beta2/namespaces/upstream";
        assert_eq!(frankfurt.get(&format!("{upstream}/clusterclasses")).await?.items("items").len(), 4);
        let mut variables: Vec<Value> =
            ["resourceGroup", "asoCredentialSecretName"].map(|name| json!({"name": name, "value": "demo"})).into();
        variables.push(json!({"name": "location", "value": "westeurope"}));
        let workers = json!({"machinePools": [{"name": "system", "class": "default-system", "replicas": 2}]});
        let topology = json!({
            "classRef": {"name": "azure-aks-example"}, "version": "v1.35.0", "workers": workers, "variables": variables,
        });
        let cluster = json!({
            "apiVersion": "cluster.x-k8s.io/v1beta2", "kind": "Cluster",
            "metadata": {"name": "aks"}, "spec": {"topology": topology},
        });
        frankfurt.create(&format!("{upstream}/clusters"), cluster).await?;
        eventually("the managed cluster and its pool are available", async || {
            let cluster = frankfurt.get(&format!("{upstream}/clusters/aks")).await?;
            Ok(is(&cluster, "Available") && cluster.at("status.workers.availableReplicas") == 2)
        })
        .await?;
    }

    drop(lab);
    assert!(!kubeconfigs.exists());
    Ok(())
}
