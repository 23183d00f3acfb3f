use model::access::{Action, Effect, Grants, KrnPattern, Resource, Statement};
use proptest::prelude::*;

fn statement(effect: Effect, action: &str, resource: &str) -> Statement {
    let resource = if resource.starts_with("krn:") { resource.into() } else { format!("krn:capstan:{resource}") };
    Statement { effect, actions: vec![action.into()], resources: vec![resource.try_into().unwrap()] }
}

fn allowed(pattern: &str, resource: Resource) -> bool {
    Grants::from(vec![statement(Effect::Allow, "*", pattern)]).allows(Action::ClusterGet, resource)
}

fn cluster<'a>(supervisor: &'a str, namespace: &'a str, name: &'a str) -> Resource<'a> {
    Resource::Cluster { supervisor, namespace, name }
}

#[test]
fn a_cluster_answers_to_both_forms_and_all_three_prefixes() {
    let shop = cluster("eu", "retail", "prod-shop");
    let reaching = "*,supervisor:*,supervisor:e*,supervisor:eu:*,supervisor:eu:cluster:*,supervisor:*:cluster:prod-*,\
        supervisor:eu:project:retail:*,supervisor:eu:project:*:cluster:prod-shop,krn:vks:supervisor:eu:cluster:prod-shop,\
        krn:celum:supervisor:*:cluster:*-shop";
    reaching.split(',').for_each(|pattern| assert!(allowed(pattern, shop), "{pattern}"));
    let missing = "supervisor:eu,supervisor:*u,supervisor:eu:project:retail,supervisor:eu:cluster:prod,supervisor:us:*,\
        supervisor:eu:project:other:*,supervisor:eu:cluster:prod-shop:*,supervisor:eu:discovery:*";
    missing.split(',').for_each(|pattern| assert!(!allowed(pattern, shop), "{pattern}"));
    assert_eq!(shop.to_string(), "krn:capstan:supervisor:eu:project:retail:cluster:prod-shop");
}

#[test]
fn nothing_is_allowed_by_default_and_a_deny_in_either_form_wins() {
    let shop = cluster("eu", "retail", "shop");
    assert!(!Grants::default().allows(Action::ClusterGet, shop));
    for denied in ["supervisor:eu:cluster:shop", "supervisor:eu:project:retail:*"] {
        let grants = Grants::from(vec![
            statement(Effect::Allow, "cluster:*", "*"),
            statement(Effect::Deny, "CLUSTER:get", denied),
        ]);
        assert!(!grants.allows(Action::ClusterGet, shop));
        assert!(grants.allows(Action::ClusterList, shop));
        assert!(!grants.allows(Action::SupervisorList, Resource::Supervisor("eu")));
    }
}

#[test]
fn a_pattern_for_tenants_does_not_open_the_supervisor_itself() {
    let release = Resource::SupervisorRelease { supervisor: "prod-eu", release: "cilium" };
    for pattern in ["supervisor:*:cluster:prod-*", "supervisor:prod-eu:cluster:*", "supervisor:prod-eu:c*"] {
        assert!(!allowed(pattern, release), "{pattern}");
    }
    for pattern in ["*", "supervisor:prod-*", "supervisor:prod-eu:*", "supervisor:*:cluster:prod-eu:helm-release:*"] {
        assert!(allowed(pattern, release), "{pattern}");
    }
}

#[test]
fn a_tenant_named_like_its_supervisor_is_allowed_only_by_project() {
    let namesake = cluster("eu", "retail", "eu");
    assert!(!allowed("supervisor:eu:cluster:eu", namesake));
    assert!(allowed("supervisor:eu:project:retail:cluster:eu", namesake));
    let grants =
        Grants::from(vec![statement(Effect::Allow, "*", "*"), statement(Effect::Deny, "*", "supervisor:eu:cluster:*")]);
    assert!(!grants.allows(Action::ClusterGet, namesake));
}

#[test]
fn creating_is_offered_only_where_some_name_would_do() {
    let offered =
        |statements: Vec<Statement>| Grants::from(statements).rules(Action::ClusterCreate).allows_some_cluster_of("eu");
    let allow = |pattern| statement(Effect::Allow, "cluster:Create", pattern);
    assert!(offered(vec![allow("supervisor:eu:project:retail:cluster:dev-*")]));
    assert!(!offered(vec![allow("supervisor:us:*")]));
    assert!(!offered(vec![allow("supervisor:eu")]));
    assert!(!offered(vec![allow("*"), statement(Effect::Deny, "*", "supervisor:eu:*")]));
}

#[test]
fn a_malformed_krn_is_refused() {
    for text in ["", "supervisor:eu", "krn:other:supervisor:eu", "krn:capstan:", "krn:capstan:a::b", "krn:capstan:a: b"]
    {
        assert!(KrnPattern::try_from(text.to_owned()).is_err(), "{text}");
    }
}

/// The definition of `*`, however slow.
fn glob(pattern: &[u8], text: &[u8]) -> bool {
    match pattern.split_first() {
        None => text.is_empty(),
        Some((b'*', rest)) => (0..=text.len()).any(|skipped| glob(rest, &text[skipped..])),
        Some((first, rest)) => text.first() == Some(first) && glob(rest, &text[1..]),
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 2000, ..crate::seeded() })]

    #[test]
    fn a_star_matches_inside_one_segment(pattern in "[ab*]{1,6}", name in "[ab:*]{0,6}") {
        let matched = allowed(&format!("supervisor:{pattern}:discovery:*"), Resource::Discovery(&name));
        prop_assert_eq!(matched, glob(pattern.as_bytes(), name.as_bytes()));
    }

    #[test]
    fn no_name_escapes_its_project(namespace in "(a|:|\\*|project|cluster){0,5}", name in "(a|:|\\*|cluster){0,5}") {
        prop_assert_eq!(allowed("supervisor:eu:project:a:*", cluster("eu", &namespace, &name)), namespace == "a");
    }
}

#[test]
fn only_the_admin_policy_hands_out_credentials_or_manages_people() {
    for policy in &model::access::BUILT_IN {
        let grants = Grants::from(policy.statements_for("eu", "retail"));
        assert!(grants.allows(Action::ClusterGet, cluster("eu", "retail", "shop")), "{}", policy.name);
        let guarded = [(Action::KubeconfigDownload, "kubeconfig"), (Action::IamUpdateUser, "user")];
        for (action, kind) in guarded {
            assert_eq!(grants.allows(action, Resource::Record(kind, "eu")), policy.name == "CapstanAdmin");
        }
    }
}

fn patterns() -> impl Strategy<Value = String> {
    "\\*|supervisor:(a|\\*|a\\*)(:\\*|:(cluster|\\*):(a|b|\\*|a\\*|\\*b)(:\\*|:helm-release:\\*)?|:project:(a|\\*)(:\\*|:cluster:(a|b|\\*))?)?"
}

fn statements() -> impl Strategy<Value = Statement> {
    (prop::bool::weighted(0.75), "\\*|cluster:\\*|cluster:Get|\\*:List", patterns()).prop_map(
        |(allow, action, pattern)| statement(if allow { Effect::Allow } else { Effect::Deny }, &action, &pattern),
    )
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 5000, ..crate::seeded() })]

    #[test]
    fn whoever_may_grant_a_statement_holds_all_that_it_allows(
        held in prop::collection::vec(statements(), 1..4),
        wanted in statements(),
    ) {
        let (holder, wanted) = (Grants::from(held), Statement { effect: Effect::Allow, ..wanted });
        let names = ["a", "b", "ab"];
        for supervisor in names.into_iter().filter(|_| holder.lacks(&wanted).is_none()) {
            let clusters = names.into_iter().flat_map(|namespace| names.map(|name| cluster(supervisor, namespace, name)));
            let others = [
                Resource::Supervisor(supervisor),
                Resource::Project { supervisor, namespace: "a" },
                Resource::SupervisorRelease { supervisor, release: "a" },
            ];
            for resource in clusters.chain(others) {
                for action in [Action::ClusterGet, Action::ClusterList, Action::HelmReleaseList] {
                    prop_assert!(!wanted.applies(action, resource) || holder.allows(action, resource), "{action:?} {resource}");
                }
            }
        }
    }

    #[test]
    fn whoever_holds_a_statement_may_grant_it(wanted in statements()) {
        let allow = Statement { effect: Effect::Allow, ..wanted };
        prop_assert!(Grants::from(vec![allow.clone()]).lacks(&allow).is_none());
    }
}
