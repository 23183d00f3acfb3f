use std::{collections::BTreeSet, fmt::Write};

use model::operation::{Audit, DECLARATIONS, GetCluster, Method, Operation};
use proptest::prelude::*;

#[test]
fn routes_are_distinct_and_only_reads_are_live() {
    let routes: BTreeSet<_> = DECLARATIONS.iter().map(|it| (it.method.name(), it.path)).collect();
    assert_eq!(routes.len(), DECLARATIONS.len());
    assert!(DECLARATIONS.iter().all(|it| !it.is_live() || (it.method == Method::Get && it.audit == Audit::Refusals)));
}

#[test]
fn the_reference_lists_every_operation_as_declared() {
    let mut table = String::new();
    for it in DECLARATIONS {
        let action = it.action.map_or("none".into(), |action| format!("`{}`", action.name()));
        writeln!(table, "| `{} {}` | {action} | {} |", it.method.name(), it.path, it.summary).unwrap();
    }
    let reference = include_str!("../../../../docs/api.md");
    assert!(reference.contains(&format!("|---|---|---|\n{table}\n")), "docs/api.md should hold:\n{table}");
}

#[test]
fn the_query_cannot_override_the_path() {
    let parameters = GetCluster::DECLARATION.parameters("/api/clusters/a?name=b&namespace=&supervisor=eu");
    assert_eq!(parameters.as_deref(), Some("name=a&supervisor=eu"));
    assert_eq!(GetCluster::DECLARATION.parameters("/api/clusters/a/b"), None);
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn any_parameters_survive_their_url(name in "[a/?&=%{}+# é]{1,8}", namespace in prop::option::of("[a/?&=%+ ]{1,8}")) {
        let operation = GetCluster { name, namespace, supervisor: None };
        let parameters = GetCluster::DECLARATION.parameters(&operation.url()).unwrap();
        prop_assert_eq!(serde_urlencoded::from_str::<GetCluster>(&parameters).unwrap(), operation);
    }
}
