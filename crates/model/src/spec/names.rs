//! Kubernetes' rules for names and labels.

const MAX_NAME: usize = 63;
const MAX_LABEL_PREFIX: usize = 253;

fn is_word(text: &str, is_edge: fn(char) -> bool, inner: &[char]) -> bool {
    text.starts_with(is_edge) && text.ends_with(is_edge) && text.chars().all(|c| is_edge(c) || inner.contains(&c))
}

fn is_subdomain(text: &str) -> bool {
    text.split('.').all(|part| is_word(part, |c| c.is_ascii_lowercase() || c.is_ascii_digit(), &['-']))
}

fn is_label_word(text: &str) -> bool {
    text.len() <= MAX_NAME && is_word(text, |c| c.is_ascii_alphanumeric(), &['-', '_', '.'])
}

/// Why this cannot name a cluster, a namespace or a group.
pub fn name_fault(name: &str) -> Option<&'static str> {
    if name.is_empty() {
        Some("This is required.")
    } else if !is_subdomain(name) {
        Some("Use lower-case letters, digits and hyphens, and start and end with a letter or digit.")
    } else if name.len() > MAX_NAME {
        Some("Use at most 63 characters.")
    } else {
        None
    }
}

/// Why this cannot be a label.
pub fn label_fault(key: &str, value: &str) -> Option<&'static str> {
    let key_is_valid = match key.split_once('/') {
        Some((prefix, name)) => prefix.len() <= MAX_LABEL_PREFIX && is_subdomain(prefix) && is_label_word(name),
        None => is_label_word(key),
    };
    if !key_is_valid {
        Some("A label's key is up to 63 letters, digits, hyphens, dots or underscores, after an optional domain and /.")
    } else if !value.is_empty() && !is_label_word(value) {
        Some("A label's value is up to 63 letters, digits, hyphens, dots or underscores.")
    } else {
        None
    }
}

/// Cluster API puts these on every Cluster itself.
pub fn is_system_label(key: &str) -> bool {
    matches!(key, "cluster.x-k8s.io/cluster-name" | "topology.cluster.x-k8s.io/owned")
}
