//! A supervisor's trouble is its own, and ends without a restart.

use serde_json::{Value, json};

use crate::support::{Console, PASSWORD, spec};

fn all_rows(list: &Value, holds: impl Fn(&Value) -> bool) -> bool {
    list["total"] == 8 && list["items"].as_array().unwrap().iter().all(holds)
}

#[tokio::test]
async fn rows_stay_marked_stale_through_an_outage_then_catch_up() {
    let lab = lab::Lab::demo(lab::Options::default()).await.unwrap();
    let (_console, admin) = Console::over(&lab).await;
    let (legacy, rows) = (lab.supervisor("ams-legacy"), "/api/clusters?supervisor=ams-legacy");

    legacy.stop().await.unwrap();
    admin
        .until(rows, |list| all_rows(list, |row| row["staleSince"].is_string() && row["health"]["state"] == "healthy"))
        .await;
    assert_eq!(admin.get("/api/supervisors?supervisor=ams-legacy").await.json["items"][0]["state"], "unreachable");
    assert_eq!(admin.post("/api/supervisors/ams-legacy/capi/clusters", spec("proj-demo", "new")).await.status, 503);
    assert!(admin.get("/api/clusters/ledger").await.json["cluster"]["staleSince"].is_null());

    legacy.start().await.unwrap();
    let erp = "/apis/cluster.x-k8s.io/v1beta1/namespaces/proj-finance/clusters/erp";
    legacy.merge_patch(erp, json!({ "spec": { "paused": true } })).await.unwrap();
    admin.until(rows, |list| all_rows(list, |row| row["staleSince"].is_null()) && list["counts"]["paused"] == 1).await;
}

#[tokio::test]
async fn a_half_permitted_supervisor_shows_what_it_can_and_a_late_crd_appears() {
    let lab = lab::Lab::single(lab::ApiVersion::V1Beta2).await.unwrap();
    let supervisor = lab.supervisor("fra-prod");
    let rbac = "/apis/rbac.authorization.k8s.io/v1";
    let rules =
        |resources: &[&str]| json!([{ "apiGroups": ["*"], "resources": resources, "verbs": ["list", "watch"] }]);
    let role = json!({ "metadata": { "name": "half" }, "rules": rules(&["clusters"]) });
    let binding = json!({ "metadata": { "name": "half" }, "subjects": [{ "kind": "User", "name": "half" }],
        "roleRef": { "kind": "ClusterRole", "name": "half" } });
    supervisor.create(&format!("{rbac}/clusterroles"), role).await.unwrap();
    supervisor.create(&format!("{rbac}/clusterrolebindings"), binding).await.unwrap();

    let folder = tempfile::tempdir().unwrap();
    for (name, field, value) in [("half", "as", "half"), ("none", "as", "none"), ("wrong", "token", "wrong")] {
        let mut kubeconfig: Value = serde_saphyr::from_str(&supervisor.kubeconfig()).unwrap();
        kubeconfig["users"][0]["user"][field] = value.into();
        std::fs::write(folder.path().join(name), kubeconfig.to_string()).unwrap();
    }
    let console = Console::start(Some(folder.path()), &[("CAPSTAN_ADMIN_PASSWORD", PASSWORD)]);
    let admin = console.sign_in("admin").await;
    let half = "/api/supervisors/half/summary";
    admin
        .until("/api/supervisors", |list| {
            crate::support::column(&list["items"], "state") == ["ready", "forbidden", "forbidden"]
        })
        .await;
    let summary = admin.until(half, |summary| summary["supervisor"]["indexed"] == true).await;
    assert!(
        summary["supervisor"]["warnings"].to_string().contains("may not list and watch machines")
            && summary["nodes"].is_null()
    );
    assert_eq!(admin.get("/api/supervisors/half/cluster-classes").await.status, 502);

    supervisor.merge_patch(&format!("{rbac}/clusterroles/half"), json!({ "rules": rules(&["*"]) })).await.unwrap();
    admin.until(half, |summary| summary["supervisor"]["warnings"] == json!([]) && summary["nodes"]["total"] == 9).await;

    let crds = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
    let mut crd = supervisor.get(&format!("{crds}/clusters.cluster.x-k8s.io")).await.unwrap();
    supervisor.delete(&format!("{crds}/clusters.cluster.x-k8s.io")).await.unwrap();
    admin.until(half, |summary| summary["supervisor"]["state"] == "notInstalled").await;
    crd["metadata"] = json!({ "name": "clusters.cluster.x-k8s.io" });
    supervisor.create(crds, crd).await.unwrap();
    admin.until(half, |summary| summary["supervisor"]["state"] == "ready").await;
}
