use lab::{ApiVersion, Lab};
use serde_json::{Value, json};

use crate::support::{Answer, Console, column, spec};

const CREATE: &str = "/api/supervisors/fra-prod/capi/clusters";
const PREVIEW: &str = "/api/supervisors/fra-prod/capi/cluster-previews";

fn with(mut spec: Value, changes: Value) -> Value {
    spec.as_object_mut().unwrap().extend(changes.as_object().unwrap().clone());
    spec
}

#[tokio::test]
async fn a_full_spec_is_stored_by_convention_and_its_credential_stays_hidden() {
    let lab = Lab::single(ApiVersion::V1Beta2).await.unwrap();
    let (console, admin) = Console::over(&lab).await;
    let size = json!({ "numCPUs": 2, "memoryMiB": 4096, "diskGiB": 20 });
    let sent = json!({
        "name": "demo-cl", "namespace": "proj-demo", "clusterClass": "talos-kubevirt", "kubernetesVersion": "v1.36.2",
        "controlPlaneReplicas": 1, "controlPlaneVmSize": size,
        "workerGroups": [{ "name": "md0", "class": "default-worker", "replicas": 6, "vmSize": size }],
        "podsCidr": "10.246.0.0/16", "servicesCidr": "10.113.0.0/16",
        "addons": { "cniCilium": true, "logs": false }, "tenantLB": { "enabled": true, "pool": "project" },
    });
    let request = with(sent.clone(), json!({ "variables": { "registryPassword": "marker-secret" } }));
    let preview = admin.post(PREVIEW, request.clone()).await;
    let manifest: Value = serde_saphyr::from_str(preview.json["manifest"].as_str().unwrap()).unwrap();
    assert_eq!(admin.get("/api/clusters").await.json["total"], 0);
    // The supervisor would refuse this user, if a caller's headers reached it.
    let create = admin.request("POST", CREATE).header("impersonate-user", "nobody").json(&request);
    assert_eq!(Answer::to(create).await.status, 201);

    let read = admin.get(&format!("{CREATE}/demo-cl")).await;
    assert_eq!(with(read.json.clone(), sent), read.json);
    assert_eq!(read.json["variables"]["registryPassword"], "__capstan_redacted__");
    let stored = lab
        .supervisor("fra-prod")
        .get("/apis/cluster.x-k8s.io/v1beta2/namespaces/proj-demo/clusters/demo-cl")
        .await
        .unwrap();
    assert_eq!(stored["metadata"]["labels"]["addons.capstan.dev/cniCilium"], "true");
    let topology = |cluster: &Value| cluster["spec"]["topology"].to_string();
    assert_eq!(topology(&stored), topology(&manifest).replace("__capstan_redacted__", "marker-secret"));
    assert!(!format!("{}{}{:?}", preview.text, console.log(), console.audit().await).contains("marker-secret"));

    let copy = admin.post(CREATE, with(read.json, json!({ "name": "copy" }))).await;
    assert_eq!((copy.status, copy.fields()), (422, vec!["variables.registryPassword"]));
}

#[tokio::test]
async fn a_cluster_comes_up_on_v1beta2() {
    comes_up(ApiVersion::V1Beta2, "v1beta2").await;
}

#[tokio::test]
async fn a_cluster_comes_up_on_v1beta1() {
    comes_up(ApiVersion::V1Beta1, "v1beta1").await;
}

async fn comes_up(version: ApiVersion, name: &str) {
    let lab = Lab::single(version).await.unwrap();
    let (_console, admin) = Console::over(&lab).await;
    refuses_at_the_field(&admin).await;
    assert_eq!(admin.post(CREATE, spec("proj-demo", "new")).await.status, 201);
    let at_once = admin.get("/api/clusters/new").await.json;
    assert_eq!(
        (&at_once["cluster"]["health"]["word"], &at_once["cluster"]["provider"]),
        (&json!("Creating"), &json!("vSphere"))
    );
    let taken = admin.post(CREATE, spec("proj-demo", "new")).await;
    assert_eq!((taken.status, taken.fields()), (409, vec!["name"]));

    let mut events = admin.watch("/api/clusters/new").await;
    let ends = |detail: &Value| {
        let health = &detail["cluster"]["health"];
        assert!(health["state"] == "progressing" || health["state"] == "healthy", "{health}");
        detail["timeline"]["done"] == true
    };
    assert_eq!(column(&events.until(ends).await["machines"], "phase"), ["Running"; 3]);

    let path = format!("/apis/cluster.x-k8s.io/{name}/namespaces/proj-demo/clusters/new");
    let (supervisor, etag) =
        (lab.supervisor("fra-prod"), async || admin.get(&format!("{CREATE}/new")).await.header("etag").to_owned());
    let before = etag().await;
    supervisor.merge_patch(&format!("{path}/status"), json!({ "status": { "phase": "Unknown" } })).await.unwrap();
    assert_eq!(etag().await, before);
    supervisor
        .merge_patch(&path, json!({ "spec": { "topology": { "controlPlane": { "replicas": 3 } } } }))
        .await
        .unwrap();
    assert_ne!(etag().await, before);
    events.until(|detail| detail["timeline"]["done"] == false).await;
    supervisor.delete(&path).await.unwrap();
    events.until(|answer| answer["status"] == 404).await;
}

async fn refuses_at_the_field(admin: &crate::support::Caller) {
    let cases = [
        (json!({ "clusterClass": "nope" }), "clusterClass"),
        (json!({ "namespace": "nope" }), "namespace"),
        (json!({ "controlPlaneReplicas": 2 }), "controlPlaneReplicas"),
        (json!({ "controlPlaneReplicas": "marker" }), "controlPlaneReplicas"),
        (json!({ "variables": { "region": "north", "sshKey": "marker" } }), "variables.sshKey"),
        (json!({ "addons": { "flows": true } }), "addons.flows"),
        (json!({ "workergroups": [] }), "workergroups"),
    ];
    for (changes, field) in cases {
        let answer = admin.post(CREATE, with(spec("proj-demo", "new"), changes)).await;
        assert_eq!((answer.status, answer.fields()), (422, vec![field]), "{}", answer.text);
        assert!(!answer.text.contains("marker"), "{}", answer.text);
    }
    let send = async |body: String| {
        Answer::to(admin.request("POST", PREVIEW).header("content-type", "application/json").body(body)).await.status
    };
    assert_eq!(send(format!("\u{feff}{:#}\r\n", spec("proj-demo", "new"))).await, 200);
    assert_eq!(send(format!("{{\"variables\":{{\"a\":{}", "[".repeat(5000))).await, 400);
    assert_eq!(send(" ".repeat((1 << 20) + 1)).await, 413);
    assert_eq!(admin.get("/api/clusters").await.json["total"], 0);
}
