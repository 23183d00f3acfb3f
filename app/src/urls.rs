//! Every URL of the console, under its sub-path.

use std::sync::OnceLock;

use model::operation::Declaration;

static BASE: OnceLock<String> = OnceLock::new();

/// Sets the sub-path once at start-up: empty, or with a leading slash and none at the end.
pub fn set_base(base: String) {
    BASE.get_or_init(|| base);
}

pub fn base() -> &'static str {
    BASE.get().map_or("", String::as_str)
}

pub fn under_base(path: &str) -> String {
    format!("{}{path}", base())
}

/// Appends the parameters that have a value.
pub fn with_query(url: &str, parameters: &[(&str, &str)]) -> String {
    let mut query = form_urlencoded::Serializer::new(String::new());
    match query.extend_pairs(parameters.iter().filter(|(_, value)| !value.is_empty())).finish() {
        query if query.is_empty() => url.to_owned(),
        query => format!("{url}?{query}"),
    }
}

pub fn fleet() -> String {
    under_base("/")
}

/// `next` is the URL to return to, sub-path included. The page's form posts here too.
pub fn sign_in(next: Option<&str>) -> String {
    with_query(&under_base("/login"), &[("next", next.unwrap_or_default())])
}

/// Where to go once signed in: `next` if it is a page of this console, else the fleet.
pub fn after_sign_in(next: Option<&str>) -> String {
    let is_ours = |url: &&str| {
        let path = url.strip_prefix(base()).and_then(|rest| rest.strip_prefix('/'));
        let is_plain = url.bytes().all(|byte| byte.is_ascii_graphic() && byte != b'\\');
        let stays_below = |path: &str| {
            let path = path.split('?').next().unwrap_or_default().to_ascii_lowercase().replace("%2e", ".");
            !path.starts_with('/') && !path.starts_with("login") && path.split('/').all(|segment| segment != "..")
        };
        is_plain && path.is_some_and(stays_below)
    };
    next.filter(is_ours).map_or_else(fleet, str::to_owned)
}

/// Leads to the identity provider, and from there to `next`.
pub fn single_sign_on(next: Option<&str>) -> String {
    with_query(&under_base("/auth/oidc/start"), &[("next", next.unwrap_or_default())])
}

/// A form posts here to sign out.
pub fn sign_out() -> String {
    under_base("/logout")
}

pub fn supervisor(name: &str) -> String {
    under_base(&format!("/s/{}", Declaration::segment(name)))
}

pub fn create_cluster(supervisor_name: &str) -> String {
    format!("{}/create", supervisor(supervisor_name))
}

pub fn cluster(supervisor_name: &str, namespace: &str, name: &str) -> String {
    let [namespace, name] = [namespace, name].map(Declaration::segment);
    format!("{}/clusters/{namespace}/{name}", supervisor(supervisor_name))
}

pub fn cluster_timeline(supervisor_name: &str, namespace: &str, name: &str) -> String {
    format!("{}/timeline", cluster(supervisor_name, namespace, name))
}

pub fn account() -> String {
    under_base("/account")
}

/// `section` is a key of the settings' sections.
pub fn settings(section: &str) -> String {
    under_base(&format!("/settings/{section}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_url_is_under_the_sub_path() {
        set_base("/console".into());
        assert_eq!(cluster_timeline("a b", "ns", "x/y"), "/console/s/a%20b/clusters/ns/x%2Fy/timeline");
        assert_eq!(create_cluster("eu"), "/console/s/eu/create");
        assert_eq!(sign_in(Some("/console/?q=a&b")), "/console/login?next=%2Fconsole%2F%3Fq%3Da%26b");
    }

    #[test]
    fn signing_in_leads_only_to_our_own_pages() {
        set_base("/console".into());
        assert_eq!(after_sign_in(Some("/console/s/eu?tab=summary")), "/console/s/eu?tab=summary");
        let elsewhere = ["https://example.com/console/", "//example.com", "/console//x", "/console/\\x", "/other"];
        for next in elsewhere.into_iter().chain(["/console/../x", "/console/%2E%2e/x", "/console/\tx", "/consoles/"]) {
            assert_eq!(after_sign_in(Some(next)), "/console/", "{next}");
        }
    }
}
