use anyhow::{Context, Result};
use lab::{Answer, ApiVersion, Object};
use serde_json::{Value, json};

use crate::support::{Space, eventually, is, recording};

#[tokio::test]
async fn recorded_requests_get_the_recorded_answers_on_v1beta1() -> Result<()> {
    replay(ApiVersion::V1Beta1).await
}

#[tokio::test]
async fn recorded_requests_get_the_recorded_answers_on_v1beta2() -> Result<()> {
    replay(ApiVersion::V1Beta2).await
}

async fn replay(version: ApiVersion) -> Result<()> {
    let Some(lines) = recording(version, "admission")? else { return Ok(()) };
    let existing = |kind: &str| {
        lines.iter().map(|line| &line["object"]).find(|object| object.kind() == kind).context("not recorded")
    };
    let (class, cluster) = (existing("ClusterClass")?, existing("Cluster")?);
    let space = Space::new(version, class.namespace()).await?;
    let topology = json!({"topology": cluster.at("spec.topology")});
    for (plural, object, spec) in [("clusterclasses", class, &class["spec"]), ("clusters", cluster, &topology)] {
        let metadata = json!({"name": object.name()});
        let object =
            json!({"apiVersion": object["apiVersion"], "kind": object["kind"], "metadata": metadata, "spec": spec});
        space.supervisor.create(&space.path(plural), object).await?;
    }
    eventually("shop is available", async || Ok(is(&space.shop().await?, "Available"))).await?;

    let steps: Vec<&Value> = lines.iter().filter(|line| line.has("request")).collect();
    assert_eq!(steps.len(), 35);
    for step in steps {
        let (name, request, recorded) = (step.text("step"), &step["request"], &step["response"]);
        let answer = space.supervisor.send(request.text("method"), request.text("path"), &request["body"]).await?;
        assert_eq!(answer.status, step["status"], "{name}: {answer}");
        assert_eq!(answer.warnings, step.items("warnings"), "{name}");
        for field in ["reason", "message", "details.causes", "spec.topology.variables", "spec.topology.version"] {
            assert_eq!(answer.body.at(field), recorded.at(field), "{name}: {field}");
        }
    }
    Ok(())
}

#[tokio::test]
async fn the_demo_class_defaults_nested_variables_and_names_faults() -> Result<()> {
    let space = Space::new(ApiVersion::V1Beta2, "variables").await?;
    let refused = async |topology: Value| -> Result<Vec<String>> {
        let error = space.create("talos-kubevirt", topology).await.err().context("it was admitted")?;
        let causes = error.downcast_ref::<Answer>().context("no answer")?.body.items("details.causes");
        Ok(causes.iter().map(|cause| cause.text("field").to_owned()).collect())
    };
    assert_eq!(refused(json!({"version": "v1.36.9"})).await?, ["spec.topology.version"]);
    let mirrors = json!([{"name": "registryMirrors", "value": [{"registry": "images.example.org"}]}]);
    assert_eq!(
        refused(json!({"version": "v1.36.2", "variables": mirrors})).await?,
        ["spec.topology.variables[registryMirrors].value[0].endpoint"]
    );

    let variables = json!([{"name": "audit", "value": {}}]);
    let cluster = space.create("talos-kubevirt", json!({"version": "1.36.2", "variables": variables})).await?;
    assert_eq!(cluster.at("spec.topology.version"), "v1.36.2");
    let audit = json!({"level": "Metadata", "retention": {"days": 30, "compress": true}});
    assert_eq!(cluster.at("spec.topology.variables")[0]["value"], audit);
    Ok(())
}
