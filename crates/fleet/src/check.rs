//! Tries a credential. Whoever asks has chosen the server, so nothing that it says is passed on as it came.

use std::time::Duration;

use futures::future::try_join_all;
use model::{
    Version,
    kubeconfig::{Check, MissingRight},
    spec::name_fault,
};
use serde::Deserialize;
use serde_json::{Value, json};

use crate::{
    Kind, Role,
    kube_api::{Api, Failure, discovery, within},
};

const DEADLINE: Duration = Duration::from_secs(15);
const MAX_KINDS: usize = 100;
const REVIEWS: &str = "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews";

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct ServerVersion {
    git_version: String,
}

pub(crate) async fn run(api: Result<Api, String>) -> Check {
    let mut check = Check::default();
    let outcome = match api {
        Ok(api) => within(DEADLINE, examine(&api, &mut check)).await,
        Err(fault) => return Check { fault: Some(fault), ..check },
    };
    if let Err(failure) = outcome {
        check.reachable |= failure.code().is_some();
        check.fault = Some(match failure.code() {
            // Any user that it knows may ask all of this.
            Some(403) => {
                "The API server answered 403. It may not know this credential, and take it as anonymous.".into()
            }
            _ => failure.without_body().to_string(),
        });
    }
    check
}

async fn examine(api: &Api, check: &mut Check) -> Result<(), Failure> {
    let json = api.get("/version").await?;
    check.reachable = true;
    let version = serde_json::from_slice(&json).ok().and_then(|it: ServerVersion| Version::parse(&it.git_version));
    let Version { major, minor, patch } = version.ok_or_else(Failure::malformed)?;
    check.server_version = Some(format!("v{major}.{minor}.{patch}"));

    let kinds = discovery::kinds(api, &discovery::group_versions(api).await?).await?;
    if kinds.len() > MAX_KINDS || kinds.iter().any(|kind| name_fault(&kind.plural).is_some()) {
        return Err(Failure::malformed());
    }
    check.cluster_api = kinds.iter().find(|kind| kind.role == Role::Cluster).map(|kind| kind.version.clone());
    for kind in &kinds {
        let verbs = needed_verbs(kind.role);
        let answers = try_join_all(verbs.iter().map(|verb| is_allowed(api, kind, verb))).await?;
        let missing = verbs.iter().zip(answers).filter(|(_, allowed)| !allowed);
        let verbs: Vec<String> = missing.map(|(verb, _)| (*verb).into()).collect();
        if !verbs.is_empty() {
            let resource = format!("{}.{}", kind.plural, kind.group).trim_end_matches('.').into();
            check.missing_rights.push(MissingRight { resource, verbs });
        }
    }
    Ok(())
}

fn needed_verbs(role: Role) -> &'static [&'static str] {
    match role {
        Role::Cluster => &["get", "list", "watch", "create"],
        Role::Namespace => &["list", "watch", "create"],
        _ => &["list", "watch"],
    }
}

async fn is_allowed(api: &Api, kind: &Kind, verb: &str) -> Result<bool, Failure> {
    let review = json!({
        "apiVersion": "authorization.k8s.io/v1",
        "kind": "SelfSubjectAccessReview",
        "spec": { "resourceAttributes": { "group": kind.group, "resource": kind.plural, "verb": verb } },
    });
    let reply = api.post(REVIEWS, review.to_string().into_bytes()).await?;
    let review: Value = serde_json::from_slice(&reply.body).unwrap_or_default();
    review["status"]["allowed"].as_bool().ok_or_else(Failure::malformed)
}
