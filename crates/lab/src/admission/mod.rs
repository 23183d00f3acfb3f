//! Simulated admission: Cluster API's webhooks, served over TLS and registered with the API server.

mod cause;
mod cluster;
mod schema;
pub mod variables;

use std::{future::Future, io, net::SocketAddr, time::Duration};

use anyhow::{Result, ensure};
use axum::{Json, Router, extract::State, routing::post};
use reqwest::Method;
use serde_json::{Value, json};
use tokio::net::{TcpListener, TcpStream};
use tokio_rustls::{TlsAcceptor, server::TlsStream};

use self::cluster::Review;
use crate::{
    ApiVersion, RUNTIME,
    api::{APPLY, Api},
    kinds,
    object::{Object, SIMULATED},
    tls::Identity,
};

/// Registers the webhooks and returns the server that answers them.
pub async fn register(api: &Api, version: ApiVersion, identity: &Identity) -> Result<impl Future<Output = ()> + use<>> {
    let tcp = RUNTIME.spawn(TcpListener::bind("127.0.0.1:0")).await??;
    let address = tcp.local_addr()?;
    let webhook = |name: &str, resource: &str, operations: &[&str]| {
        json!({
            "name": format!("{name}.cluster.x-k8s.io"),
            "clientConfig": {"url": format!("https://{address}/{name}"), "caBundle": identity.ca_bundle()},
            "rules": [{
                "apiGroups": ["cluster.x-k8s.io"], "apiVersions": [version.as_str()],
                "resources": [resource], "operations": operations,
            }],
            "admissionReviewVersions": ["v1"],
            "sideEffects": "None",
            "timeoutSeconds": 30,
        })
    };
    let writes = ["CREATE", "UPDATE"];
    let mutating = json!([webhook("default.cluster", "clusters", &writes)]);
    let validating = json!([
        webhook("validation.cluster", "clusters", &writes),
        webhook("validation.clusterclass", "clusterclasses", &["DELETE"]),
    ]);
    for (kind, webhooks) in [("MutatingWebhookConfiguration", mutating), ("ValidatingWebhookConfiguration", validating)]
    {
        let metadata = json!({"name": "simulated-cluster-api", "labels": {SIMULATED: "true"}});
        let api_version = "admissionregistration.k8s.io/v1";
        api.apply(&json!({"apiVersion": api_version, "kind": kind, "metadata": metadata, "webhooks": webhooks}))
            .await?;
    }

    let listener = TlsListener { tcp, acceptor: identity.server_config()?.into() };
    let router = Router::new().route("/{webhook}", post(answer)).with_state((api.clone(), version));
    Ok(async move {
        let _ = axum::serve(listener, router).await;
    })
}

/// Waits until the API server calls both webhooks, which it starts to do a moment after they are registered.
pub async fn in_force(api: &Api, version: ApiVersion) -> Result<()> {
    let path = kinds::named_path(version, "Cluster", "default", "probe") + "?dryRun=All&fieldManager=probe";
    let classless = json!({"topology": {"version": "v1.0.0"}});
    let bad_network = json!({"clusterNetwork": {"pods": {"cidrBlocks": ["none"]}}});
    for (webhook, spec) in [("default.cluster", classless), ("validation.cluster", bad_network)] {
        let api_version = kinds::api_version("Cluster", version);
        let probe = json!({"apiVersion": api_version, "kind": "Cluster", "metadata": {"name": "probe"}, "spec": spec});
        for attempt in 0.. {
            let answer = api.send(Method::PATCH, &path, APPLY, probe.to_string()).await?;
            if answer.status == 422 && answer.body.text("message").contains(webhook) {
                break;
            }
            ensure!(attempt < 300, "webhook {webhook} is not called: {answer}");
            tokio::time::sleep(Duration::from_millis(100)).await;
        }
    }
    Ok(())
}

async fn answer(
    State((api, version)): State<(Api, ApiVersion)>,
    axum::extract::Path(webhook): axum::extract::Path<String>,
    Json(body): Json<Value>,
) -> Json<Value> {
    let request = &body["request"];
    let review = Review { api: &api, version, new: &request["object"], old: &request["oldObject"] };
    let outcome = match webhook.as_str() {
        "default.cluster" => review.fill_defaults().await,
        "validation.cluster" => review.validate().await,
        _ => review.delete_class().await,
    };
    let mut response = outcome
        .unwrap_or_else(|error| json!({"allowed": false, "status": {"code": 500, "message": format!("{error:#}")}}));
    response["uid"] = request.at("uid").clone();
    Json(json!({"apiVersion": "admission.k8s.io/v1", "kind": "AdmissionReview", "response": response}))
}

struct TlsListener {
    tcp: TcpListener,
    acceptor: TlsAcceptor,
}

impl axum::serve::Listener for TlsListener {
    type Io = TlsStream<TcpStream>;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Self::Io, Self::Addr) {
        loop {
            let (stream, address) = axum::serve::Listener::accept(&mut self.tcp).await;
            let _ = stream.set_nodelay(true);
            if let Ok(Ok(stream)) = tokio::time::timeout(Duration::from_secs(5), self.acceptor.accept(stream)).await {
                return (stream, address);
            }
        }
    }

    fn local_addr(&self) -> io::Result<Self::Addr> {
        self.tcp.local_addr()
    }
}
