use serde_json::json;

use crate::support::{Console, column};

#[tokio::test]
async fn the_fleet_is_judged_searched_sorted_and_paged() {
    let lab = lab::Lab::demo(lab::Options::default()).await.unwrap();
    let (_console, admin) = Console::over(&lab).await;
    let names =
        async |query: &str| column(&admin.get(&format!("/api/clusters?{query}")).await.json["items"], "name").join(" ");

    let counts =
        json!({ "down": 1, "stuck": 2, "degraded": 1, "unknown": 0, "progressing": 1, "paused": 1, "healthy": 26 });
    admin.until("/api/clusters", |list| list["counts"] == counts).await;
    assert_eq!(names("limit=6").await, "depot-hamburg analytics ledger search checkout archive");
    assert_eq!(names("health=down,Paused&sort=-name").await, "depot-hamburg archive");
    assert_eq!(names("q=SHOP+retail&sort=name").await, "shop shop-staging");
    assert_eq!(names("q=team%3Dlogistics&sort=name").await, "depot-rotterdam routing tracking");
    assert_eq!(names("q=team%3Dlogis").await, "");
    assert_eq!(names("supervisor=ams-legacy&sort=name&offset=6").await, "routing tracking");
    assert_eq!(names("offset=18446744073709551615").await, "");
    let mut paged = Vec::new();
    for offset in (0..32).step_by(5) {
        paged.push(names(&format!("sort=provider&limit=5&offset={offset}")).await);
    }
    assert_eq!(paged.join(" "), names("sort=provider").await);

    for query in ["limit=1001", "limit=-1", "offset=x", "sort=colour", "health=fine"] {
        let answer = admin.get(&format!("/api/clusters?{query}")).await;
        assert_eq!((answer.status, answer.fields()), (400, vec![query.split('=').next().unwrap()]));
    }

    let supervisors = admin.get("/api/supervisors").await.json;
    assert_eq!(column(&supervisors["items"], "state"), ["ready", "ready", "unreachable"]);
    for (name, api_version, label, nodes) in
        [("fra-prod", "v1beta2", "talos", 9), ("ams-legacy", "v1beta1", "vmware", 6)]
    {
        let summary = admin.get(&format!("/api/supervisors/{name}/summary")).await.json;
        assert_eq!(
            (&summary["supervisor"]["apiVersion"], &summary["supervisor"]["label"]),
            (&json!(api_version), &json!(label))
        );
        assert_eq!(
            (&summary["nodes"]["total"], summary["availabilityZones"].as_array().unwrap().len() >= 3),
            (&json!(nodes), true)
        );
        assert!(
            summary["vmClasses"][0]["memoryMiB"].as_u64() >= Some(1024) && summary["kubernetesVersions"][0].is_string()
        );
    }
    assert_eq!(admin.get("/api/supervisors/sin-edge/cluster-classes").await.status, 503);
    assert_eq!(admin.get("/api/clusters/shop?supervisor=sin-edge").await.status, 503);
}
