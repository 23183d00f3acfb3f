//! Registering a supervisor, describing it, and replacing its credential.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    Window,
    access::Action,
    kubeconfig::{KubeconfigRow, platform_tabs_by_default},
    operation::{GetKubeconfig, ListSites, ReplaceCredential, UpdateKubeconfig, UploadKubeconfig},
    supervisor_title,
};
use serde_json::{Value, json};

use super::source::{Source, text_of};
use crate::{
    data::{use_live, use_live_when},
    form::{Binding, Caption, Field, Form, Notation, SelectField, Submission, SubmitForm, SwitchField, TextField},
    kit::{Loaded, Panel, Tone, use_toasts},
    shell::use_session,
};

const USUAL_LABELS: [&str; 7] = ["aws", "azure", "cloudstack", "gcp", "openstack", "talos", "vmware"];

type Record = Memo<Arc<KubeconfigRow>>;

pub fn register(panel: Panel) -> AnyView {
    let submission = Submission::new(json!({}));
    let (form, sites, done) = (submission.form, use_sites(), finish(panel, "Registered"));
    let source = Source::new(form);
    prefill(form.field("label"), move || source.chosen.get()?.label);
    prefill(form.field("site"), move || {
        let named = source.chosen.get()?.site?.to_lowercase();
        sites.get().into_iter().find(|site| site.to_lowercase() == named)
    });
    let caption =
        Caption::new("Name").required().hint("It is part of every URL and policy, and cannot be changed later.");
    let on_submit = move |()| submission.send(UploadKubeconfig {}, done);
    view! {
        <SubmitForm submission submit="Register" on_submit on_cancel=move |()| panel.close()>
            {source.view()}
            <hr />
            <TextField field=form.field("name") caption notation=Notation::Word />
            {description(form, sites)}
        </SubmitForm>
    }
    .into_any()
}

pub fn of_record(name: String, panel: Panel, form: fn(Record, Panel) -> AnyView) -> AnyView {
    let live = use_live(move || GetKubeconfig { name: name.clone() });
    view! { <Loaded live inline=true let:record>{form(record, panel)}</Loaded> }.into_any()
}

pub fn edit(record: Record, panel: Panel) -> AnyView {
    let (first, done) = (record.get_untracked(), finish(panel, "Saved"));
    let [label, site] = [&first.label, &first.site].map(|text| text.as_deref().unwrap_or_default());
    let document = json!({ "label": label, "site": site, "platformTabs": first.platform_tabs });
    let submission = Submission::editing(document, Signal::derive(move || record.read().etag.clone()));
    let on_submit = move |()| submission.send(UpdateKubeconfig { name: first.name.clone() }, done);
    view! {
        <SubmitForm submission submit="Save" on_submit on_cancel=move |()| panel.close()>
            {description(submission.form, use_sites())}
        </SubmitForm>
    }
    .into_any()
}

pub fn replace(record: Record, panel: Panel) -> AnyView {
    let (first, done) = (record.get_untracked(), finish(panel, "Replaced the credential of"));
    let submission = Submission::editing(json!({}), Signal::derive(move || record.read().etag.clone()));
    let present = format!(
        "It now connects to {}. Its name, label, site and everyone's access stay as they are.",
        first.server.as_deref().unwrap_or_default()
    );
    let on_submit = move |()| submission.send(ReplaceCredential { name: first.name.clone() }, done);
    view! {
        <SubmitForm submission submit="Replace" on_submit on_cancel=move |()| panel.close()>
            <p class="text-muted wrap-anywhere">{present}</p>
            {Source::new(submission.form).view()}
        </SubmitForm>
    }
    .into_any()
}

fn finish(panel: Panel, verb: &'static str) -> impl Fn(KubeconfigRow) + Copy + Send + Sync {
    let toasts = use_toasts();
    move |row| {
        toasts.show(Tone::Good, format!("{verb} {}.", supervisor_title(&row.name)));
        panel.close();
    }
}

/// Lets a field follow a default until the user gives it another value.
fn prefill(field: Field, default: impl Fn() -> Option<String> + Send + Sync + 'static) {
    let default = Memo::new(move |_| default());
    Effect::new(move |last: Option<Option<String>>| {
        if untrack(|| text_of(field)) == last.flatten() {
            field.put(default.get().map(Value::from));
        }
        default.get()
    });
}

fn use_sites() -> Memo<Vec<String>> {
    let session = use_session();
    let all = || ListSites { limit: Some(Window::MAX_LIMIT), ..ListSites::default() };
    let live = use_live_when(move || session.may(Action::SiteList).then(all));
    Memo::new(move |_| live.data().iter().flat_map(|page| &page.items).map(|site| site.name.clone()).collect())
}

fn description(form: Form, sites: Memo<Vec<String>>) -> AnyView {
    let (label, site, tabs) = (form.field("label").entry("".into()), form.field("site"), form.field("platformTabs"));
    let labels = Signal::stored(USUAL_LABELS.map(String::from).to_vec());
    let options = Signal::derive(move || {
        let named = sites.get().into_iter().map(|name| (Value::from(name.as_str()), name));
        [("".into(), "No site".into())].into_iter().chain(named).collect::<Vec<_>>()
    });
    let site_or_none = Binding::new(move || site.get().or_else(|| Some("".into())), move |value| site.put(value));
    let by_label = move || platform_tabs_by_default(text_of(label).as_deref().filter(|label| !label.is_empty()));
    let tabs_or_default =
        Binding::new(move || tabs.get().or_else(|| Some(by_label().into())), move |value| tabs.put(value));
    let captions = [
        ("Label", "The platform behind it. Supervisors are grouped by this."),
        ("Site", "Where it is. Sites are kept under Settings → Sites."),
        (
            "Platform tabs",
            "The tabs and the Helm panel that this controls are not in this version yet. Your choice is kept for them.",
        ),
    ];
    let [of_label, of_site, of_tabs] = captions.map(|(title, hint)| Caption::new(title).hint(hint));
    view! {
        <TextField field=label caption=of_label notation=Notation::Word suggestions=labels />
        <SelectField field=site caption=of_site options binding=site_or_none />
        <SwitchField field=tabs caption=of_tabs binding=tabs_or_default />
    }
    .into_any()
}
