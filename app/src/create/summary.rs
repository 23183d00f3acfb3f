//! A spec in a few lines, for the review.

use leptos::prelude::*;
use model::{
    redact,
    spec::{ClusterSpec, Variables, VmSize, WorkerGroup},
};

use super::{
    state::Creation,
    step::{Outline, Step},
};
use crate::{
    form::schema::quote,
    text::{bytes, counted},
};

pub fn summary(creation: Creation, spec: &ClusterSpec, outline: &Outline) -> AnyView {
    let row = |step: Step| {
        let mut lines = lines(step, spec, outline);
        let placed = spec.variables.iter().filter(|(name, _)| outline.step_of_variable(name) == step);
        lines.extend(assignments(&placed.map(|(name, value)| (name.clone(), value.clone())).collect(), outline));
        lines.retain(|line| !line.is_empty());
        if lines.is_empty() {
            lines.push(if matches!(step, Step::Workers | Step::Addons) { "None" } else { "Defaults" }.into());
        }
        view! {
            <div class="grid grid-cols-[1fr_auto] gap-x-4 py-2 first:pt-0 last:pb-0 @md:grid-cols-[7rem_1fr_auto]">
                <dt class="text-muted">{step.title()}</dt>
                <dd class="col-span-full row-[2] min-w-0 whitespace-pre-line wrap-anywhere @md:col-[2] @md:row-[1]">
                    {lines.join("\n")}
                </dd>
                <dd>
                    <a class="link" href=creation.step_url(step) aria-label=format!("Change {}", step.title())>
                        "Change"
                    </a>
                </dd>
            </div>
        }
    };
    let rows = outline.steps().into_iter().filter(|step| *step != Step::Review).map(row).collect_view();
    view! { <dl class="divide-y">{rows}</dl> }.into_any()
}

fn lines(step: Step, spec: &ClusterSpec, outline: &Outline) -> Vec<String> {
    match step {
        Step::Class => vec![format!("{} in {}", spec.cluster_class, spec.class_namespace())],
        Step::Basics => vec![
            format!("{} in {}, Kubernetes {}", spec.name, spec.namespace, spec.kubernetes_version),
            list(spec.labels.iter().map(|(key, value)| format!("{key}={value}"))),
        ],
        Step::ControlPlane => {
            let replicas = spec.control_plane_replicas.map(replicas);
            let overrides = assignments(&spec.control_plane_overrides, outline);
            vec![list(replicas.into_iter().chain(size(spec.control_plane_vm_size)).chain(overrides))]
        }
        Step::Workers => spec.worker_groups.iter().chain(&spec.worker_pools).map(|it| group(it, outline)).collect(),
        Step::Network => {
            let named =
                [("Pods", &spec.pods_cidr), ("Services", &spec.services_cidr), ("Domain", &spec.service_domain)];
            let named = named.into_iter().filter_map(|(name, value)| Some(format!("{name} {}", value.as_ref()?)));
            let endpoint = spec.control_plane_endpoint.iter().map(|it| format!("API at {}:{}", it.host, it.port));
            let balancer = spec.tenant_lb.iter().map(|balancer| {
                let state = balancer.enabled.map(|on| if on { "on".into() } else { "off".into() });
                format!(
                    "Load balancer {}",
                    list(state.into_iter().chain(balancer.pool.iter().map(|it| format!("pool {it}"))))
                )
            });
            named.chain(endpoint).chain(balancer).collect()
        }
        Step::Addons => vec![list(spec.addons.iter().filter(|(_, on)| **on).map(|(name, _)| name.clone()))],
        Step::Variables | Step::Review => Vec::new(),
    }
}

fn list(parts: impl Iterator<Item = String>) -> String {
    parts.collect::<Vec<_>>().join(", ")
}

fn replicas(count: i32) -> String {
    usize::try_from(count).map_or_else(|_| format!("{count} replicas"), |count| counted(count, "replica"))
}

fn group(group: &WorkerGroup, outline: &Outline) -> String {
    let count =
        group.replicas.map(replicas).or(group.autoscaling.map(|it| format!("{} to {} replicas", it.min, it.max)));
    let parts = [group.class.clone()].into_iter().chain(count).chain(size(group.vm_size));
    let parts = parts.chain(group.failure_domains.iter().cloned()).chain(assignments(&group.overrides, outline));
    format!("{}: {}", group.name, list(parts))
}

fn size(size: Option<VmSize>) -> impl Iterator<Item = String> {
    let VmSize { num_cpus, memory_mib, disk_gib } = size.unwrap_or_default();
    let cpus = num_cpus.map(|cpus| format!("{cpus} CPU{}", if cpus == 1 { "" } else { "s" }));
    let memory = memory_mib.map(|mib| format!("{} memory", bytes(mib.unsigned_abs().saturating_mul(1 << 20))));
    [cpus, memory, disk_gib.map(|gib| format!("{gib} GiB disk"))].into_iter().flatten()
}

fn assignments(variables: &Variables, outline: &Outline) -> Vec<String> {
    let line = |(name, mut value): (String, _)| {
        redact::mask(&name, &mut value, outline.variables.child(&name));
        let masked = value.to_string().replace(redact::MASK, "••••••").parse().unwrap_or_default();
        format!("{name}: {}", quote(&masked).replace('\n', " "))
    };
    variables.clone().into_iter().map(line).collect()
}
