//! Kubernetes versions, which may carry a suffix such as `+rke2r1`.

/// Orders by number, so that v1.10 follows v1.9.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
}

impl Version {
    pub fn parse(text: &str) -> Option<Self> {
        let text = text.strip_prefix('v').unwrap_or(text);
        let mut numbers = text.split(['-', '+']).next()?.split('.').map(str::parse);
        let (major, minor, patch) = (numbers.next()?.ok()?, numbers.next()?.ok()?, numbers.next()?.ok()?);
        numbers.next().is_none().then_some(Self { major, minor, patch })
    }

    /// The text as Cluster API stores it.
    pub fn with_prefix(text: &str) -> String {
        format!("v{}", text.strip_prefix('v').unwrap_or(text))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_full_versions_only() {
        assert_eq!(Version::parse("v1.29.7+rke2r1"), Some(Version { major: 1, minor: 29, patch: 7 }));
        assert!(Version::parse("1.10.0") > Version::parse("v1.9.11-rc.1"));
        for partial in ["", "v", "v1.33", "1.2.3.4", "latest", "v1.x.0"] {
            assert_eq!(Version::parse(partial), None, "{partial}");
        }
    }
}
