use lab::{ApiVersion, Lab};
use serde_json::{Value, json};

use crate::support::{Caller, Console, PASSWORD, column, spec};

const PROJECTS: &str = "/api/supervisors/fra-prod/projects";
const CREATE: &str = "/api/supervisors/fra-prod/capi/clusters";
const PREVIEW: &str = "/api/supervisors/fra-prod/capi/cluster-previews";
const CLASSES: &str = "/api/supervisors/fra-prod/cluster-classes";

async fn make(caller: &Caller, path: &str, body: Value) -> Value {
    let answer = caller.post(path, body).await;
    assert_eq!(answer.status, 201, "{}", answer.text);
    answer.json
}

async fn namespace(lab: &Lab, name: &str) -> Option<Value> {
    lab.supervisor("fra-prod").get(&format!("/api/v1/namespaces/{name}")).await.ok()
}

#[tokio::test]
async fn a_member_works_in_their_project_and_finds_no_trace_of_another() {
    let lab = Lab::single(ApiVersion::V1Beta2).await.unwrap();
    let (console, admin) = Console::over(&lab).await;
    let member = console.user("mia", &[]).await;
    make(&admin, "/api/iam/groups", json!({ "name": "reds", "members": ["mia"] })).await;
    let red = json!({ "namespace": "red", "groups": ["reds"], "podRange": "10.128.0.0/14", "podBlockPrefix": 16,
        "serviceRange": "10.112.0.0/16" });
    assert_eq!(make(&admin, PROJECTS, red).await["serviceBlockPrefix"], 20);
    make(&admin, PROJECTS, json!({ "namespace": "hush", "podRange": "10.200.0.0/16" })).await;
    assert_eq!(namespace(&lab, "red").await.unwrap()["metadata"]["labels"]["app.kubernetes.io/managed-by"], "capstan");
    // Another project's cluster takes none of red's blocks, whatever addresses it claims.
    make(&admin, PROJECTS, json!({ "namespace": "greedy" })).await;
    let mut greedy = spec("greedy", "one");
    greedy["podsCidr"] = "10.128.0.0/9".into();
    make(&admin, CREATE, greedy).await;
    assert_eq!(member.get(&format!("{PROJECTS}/red/free-cidrs")).await.json["pods"]["usedBlocks"], 0);
    make(&admin, CREATE, spec("hush", "one")).await;

    blocks_are_handed_out_once(&admin, &member).await;
    nothing_shows_of_the_other_project(&lab, &member).await;
    a_class_in_another_project_is_as_good_as_missing(&admin, &member).await;
    a_refused_project_leaves_nothing_behind(&lab, &console, &admin).await;

    let mut clusters = member.watch("/api/clusters").await;
    clusters.until(|list| list["total"] == 3).await;
    assert_eq!(admin.delete(&format!("{PROJECTS}/red")).await.status, 200);
    clusters.until(|list| list["total"] == 0).await;
    assert_eq!(admin.get("/api/clusters?q=namespace:red").await.json["total"], 3);
    assert_eq!(admin.get("/api/clusters?q=namespace:re").await.json["total"], 0);
    assert!(namespace(&lab, "red").await.is_some());
}

async fn blocks_are_handed_out_once(admin: &Caller, member: &Caller) {
    let with_pods = |namespace, name, cidr: &str| {
        let mut spec = spec(namespace, name);
        spec["podsCidr"] = cidr.into();
        spec
    };
    make(admin, CREATE, with_pods("proj-demo", "outsider", "10.128.4.0/24")).await;
    let free = async || member.get(&format!("{PROJECTS}/red/free-cidrs")).await.json;
    assert_eq!(free().await["pods"]["next"], "10.129.0.0/16");
    assert!(member.post(PREVIEW, spec("red", "one")).await.text.contains("10.129.0.0/16"));

    let (one, two) = tokio::join!(make(member, CREATE, spec("red", "one")), make(member, CREATE, spec("red", "two")));
    assert!(one["podsCidr"] != two["podsCidr"] && one["servicesCidr"] != two["servicesCidr"], "{one} {two}");
    for (cidr, cause) in [("10.244.0.0/16", "outside"), ("10.128.0.0/13", "outside"), ("10.129.8.0/24", "overlaps")] {
        for route in [PREVIEW, CREATE] {
            let refused = member.post(route, with_pods("red", "three", cidr)).await;
            assert!(refused.fields() == ["podsCidr"] && refused.text.contains(cause), "{}", refused.text);
        }
    }
    assert_eq!(make(member, CREATE, spec("red", "three")).await["podsCidr"], "10.131.0.0/16");

    let full = json!({ "range": "10.128.0.0/14", "blockPrefix": 16, "blocks": 4, "usedBlocks": 4, "next": null,
        "exhausted": true });
    assert_eq!(free().await["pods"], full);
    let refused = member.post(CREATE, spec("red", "four")).await;
    assert!(refused.fields() == ["podsCidr"] && refused.text.contains("No /16 block is free"), "{}", refused.text);
    assert_eq!(member.post(CREATE, spec("red", "one")).await.status, 409);
}

async fn nothing_shows_of_the_other_project(lab: &Lab, member: &Caller) {
    let claim = json!({ "capstan.dev/project": "red", "capstan.dev/members": "mia" });
    let patch = json!({ "metadata": { "labels": claim, "annotations": claim } });
    lab.supervisor("fra-prod").merge_patch("/api/v1/namespaces/hush", patch).await.unwrap();

    let projects = member.get("/api/projects").await.json;
    assert_eq!((column(&projects["items"], "namespace"), &projects["items"][0]["clusters"]), (vec!["red"], &json!(3)));
    assert_eq!(member.get("/api/projects?q=hush").await.json["total"], 0);
    assert_eq!(member.get("/api/clusters/one").await.json["cluster"]["namespace"], "red");
    let answers = async |name: &str| {
        let path = format!("{PROJECTS}/{name}");
        let answers = [
            member.get(&path).await,
            member.get(&format!("{path}/free-cidrs")).await,
            member.put(&path, json!({})).await,
            member.delete(&path).await,
            member.post(PROJECTS, json!({ "namespace": name })).await,
            member.post(CREATE, spec(name, "one")).await,
        ];
        answers.map(|answer| (answer.status, answer.text.replace(name, "_")))
    };
    let hidden = answers("hush").await;
    assert_eq!(hidden, answers("absent").await);
    assert_eq!(hidden.map(|(status, _)| status), [404, 404, 404, 404, 403, 403]);
    assert_eq!(member.put(&format!("{PROJECTS}/red"), json!({ "users": ["admin"] })).await.status, 403);
}

async fn a_class_in_another_project_is_as_good_as_missing(admin: &Caller, member: &Caller) {
    assert_ne!(member.get(CLASSES).await.json["total"], 0);
    make(admin, PROJECTS, json!({ "namespace": "proj-demo" })).await;
    assert!(!member.get(CLASSES).await.text.contains("proj-demo"));
    assert!(admin.get(CLASSES).await.text.contains("proj-demo"));
    let answers = async |class: &str, namespace: &str| {
        let mut spec = spec("red", "one");
        (spec["clusterClass"], spec["clusterClassNamespace"]) = (class.into(), namespace.into());
        let answers = [
            member.get(&format!("{CLASSES}/{class}")).await,
            member.get(&format!("{CLASSES}/{class}?namespace={namespace}")).await,
            member.post(PREVIEW, spec.clone()).await,
            member.post(CREATE, spec).await,
        ];
        answers.map(|answer| (answer.status, answer.text.replace(class, "_").replace(namespace, "_")))
    };
    let hidden = answers("vsphere-standard", "proj-demo").await;
    assert_eq!(hidden, answers("absent", "nowhere").await);
    assert_eq!(hidden.map(|(status, _)| status), [404, 404, 422, 422]);
}

async fn a_refused_project_leaves_nothing_behind(lab: &Lab, console: &Console, admin: &Caller) {
    let cases = [
        (json!({ "namespace": "kube-system" }), 422, "namespace"),
        (json!({ "namespace": "a.b" }), 422, "namespace"),
        (json!({ "namespace": "red" }), 409, "namespace"),
        (json!({ "namespace": "new", "users": ["nobody"] }), 422, "users[0]"),
        (json!({ "namespace": "new", "podRange": "10.1.2.3/16" }), 422, "podRange"),
        (json!({ "namespace": "new", "podRange": "10.1.0.0/16", "podBlockPrefix": 272 }), 422, "podBlockPrefix"),
        (json!({ "namespace": "new", "serviceBlockPrefix": 20 }), 422, "serviceBlockPrefix"),
        (json!({ "namespace": "new", "podRange": "10.0.0.0/15", "serviceRange": "10.1.0.0/16" }), 422, "serviceRange"),
        (json!({ "namespace": "new", "podRange": "fd00::/48", "serviceRange": "10.1.0.0/16" }), 422, "serviceRange"),
        (json!({ "namespace": "new", "serviceRange": "10.130.0.0/16" }), 422, "serviceRange"),
    ];
    for (body, status, field) in cases {
        let refused = admin.post(PROJECTS, body).await;
        assert_eq!((refused.status, refused.fields()), (status, vec![field]), "{}", refused.text);
    }
    let clerk = console
        .user("clerk", &[("Allow", "project:*", "supervisor:fra-prod:project:new"), ("Allow", "iam:ListUsers", "*")])
        .await;
    assert_eq!(clerk.post(PROJECTS, json!({ "namespace": "new", "users": ["clerk"] })).await.status, 403);
    let overlapping = json!({ "namespace": "new", "podRange": "10.200.8.0/24" });
    assert!(admin.post(PROJECTS, overlapping.clone()).await.text.contains("hush"));
    let refused = clerk.post(PROJECTS, overlapping).await;
    assert!(refused.status == 422 && !refused.text.contains("hush") && !refused.text.contains("10.200.0.0"));
    assert!(namespace(lab, "new").await.is_none());
}

#[tokio::test]
async fn a_project_needs_no_right_to_adopt_and_outlasts_its_supervisor() {
    let lab = Lab::single(ApiVersion::V1Beta2).await.unwrap();
    let (supervisor, rbac) = (lab.supervisor("fra-prod"), "/apis/rbac.authorization.k8s.io/v1");
    let role = json!({ "metadata": { "name": "reader" },
        "rules": [{ "apiGroups": ["*"], "resources": ["*"], "verbs": ["list", "watch"] }] });
    let binding = json!({ "metadata": { "name": "reader" }, "subjects": [{ "kind": "User", "name": "reader" }],
        "roleRef": { "kind": "ClusterRole", "name": "reader" } });
    supervisor.create(&format!("{rbac}/clusterroles"), role).await.unwrap();
    supervisor.create(&format!("{rbac}/clusterrolebindings"), binding).await.unwrap();
    let mut kubeconfig: Value = serde_saphyr::from_str(&supervisor.kubeconfig()).unwrap();
    kubeconfig["users"][0]["user"]["as"] = "reader".into();
    let folder = tempfile::tempdir().unwrap();
    std::fs::write(folder.path().join("fra-prod"), kubeconfig.to_string()).unwrap();
    let console = Console::start(Some(folder.path()), &[("CAPSTAN_ADMIN_PASSWORD", PASSWORD)]);
    let admin = console.sign_in("admin").await;
    admin.until("/api/supervisors", |list| list["items"][0]["indexed"] == true).await;

    let refused = admin.post(PROJECTS, json!({ "namespace": "new" })).await;
    assert!(refused.status == 502 && refused.text.contains("may not create namespaces"), "{}", refused.text);
    let made =
        make(&admin, PROJECTS, json!({ "namespace": "proj-demo", "users": ["Admin"], "podRange": "fd00::/48" })).await;
    let viewer = console.user("vic", &[("Allow", "project:List", "supervisor:*")]).await;
    let listed = viewer.get("/api/projects").await.json;
    assert_eq!((&listed["total"], &listed["items"][0]["users"]), (&json!(1), &json!([])));
    assert!(listed["items"][0]["podRange"].is_null());

    std::fs::remove_file(folder.path().join("fra-prod")).unwrap();
    let path = format!("{PROJECTS}/proj-demo");
    admin.until(&path, |project| project["supervisorGone"] == true).await;
    assert_eq!(admin.get(&format!("{path}/free-cidrs")).await.status, 409);
    let kept = admin.put(&path, json!({ "description": "Left over" })).await.json;
    assert_eq!((&kept["podBlockPrefix"], &kept["users"]), (&json!(56), &json!(["admin"])));
    assert!(admin.put(&path, json!({ "podRange": "" })).await.json["podRange"].is_null());
    let stale = admin.request("DELETE", &path).header("if-match", made["etag"].as_str().unwrap());
    assert_eq!(stale.send().await.unwrap().status(), 409);
    assert_eq!(admin.delete(&path).await.status, 200);
    assert_eq!(admin.get("/api/projects").await.json["total"], 0);
}
