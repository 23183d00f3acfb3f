use model::{
    Schema,
    redact::{MASK, mask, scrub},
};
use proptest::prelude::*;
use serde_json::{Value, json};

#[test]
fn masks_credentials_and_leaves_what_only_points_at_one() {
    let schema: Schema = serde_json::from_value(json!({ "properties": { "pin": { "format": "password" } } })).unwrap();
    let mut value = json!({
        "pin": "1", "API_KEY": "2", "credentials": { "user": "3" }, "proxy": "http://me:4@proxy:3128",
        "env": [{ "name": "DB_PASSWORD", "value": "5" }, { "name": "REGION", "value": "north" }],
        "credsSecretName": "vcenter", "secretRef": { "name": "s" }, "sshKey": "ssh-ed25519 AAAA", "token": "",
        "url": "https://example.com:8443/a@b",
    });
    let mut found = mask("settings", &mut value, Some(&schema));
    found.sort();
    assert_eq!(found, ["1", "2", "3", "5", "http://me:4@proxy:3128"]);
    assert_eq!(value["env"], json!([{ "name": "DB_PASSWORD", "value": MASK }, { "name": "REGION", "value": "north" }]));
}

fn nest(value: Value, steps: &[Option<String>]) -> Value {
    steps.iter().fold(value, |value, step| step.as_ref().map_or_else(|| json!([1, value]), |key| json!({ key: value })))
}

proptest! {
    #![proptest_config(crate::seeded())]

    #[test]
    fn a_credential_is_masked_at_any_depth(
        key in "(db|x-)?(Password|token|SECRET|privateKey)",
        above in prop::collection::vec(prop::option::of("[x-z]{1,4}"), 0..5),
        below in prop::collection::vec(prop::option::of("[x-z]{1,4}"), 0..3),
    ) {
        let mut value = nest(json!({ key: nest(json!("MARKER"), &below) }), &above);
        prop_assert_eq!(mask("variable", &mut value, None), ["MARKER"]);
        prop_assert!(!value.to_string().contains("MARKER"));
    }

    #[test]
    fn a_credential_is_scrubbed_however_it_is_quoted(secret in r#"Q[A-Z"\\\n]{0,6}Q"#) {
        let (once, twice) = (json!(secret).to_string(), json!(json!(secret).to_string()).to_string());
        let scrubbed = scrub(&format!("a {secret} b {once} c {twice}"), &[secret]);
        prop_assert_eq!(scrubbed, format!(r#"a {MASK} b "{MASK}" c "\"{MASK}\"""#));
    }
}
