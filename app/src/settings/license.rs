//! The licence: its state, this installation's id, and installing or removing the file.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    license::{LicenseState, LicenseStatus},
    operation::{GetLicense, InstallLicense, RemoveLicense},
};
use serde_json::json;

use crate::{
    data::use_live,
    form::{Caption, FileLoader, Lines, Submission, SubmitForm, TextField, when},
    kit::{
        Badge, Card, ConfirmButton, Confirmed, CopyButton, EmptyState, Glyph, Loaded, PageHeader, Tone, Variant,
        use_toasts,
    },
    shell::license_tone,
    text::{counted, or_absent},
};

type Status = Memo<Arc<LicenseStatus>>;

pub(super) fn page() -> AnyView {
    let live = use_live(|| GetLicense {});
    view! {
        <PageHeader title="Licence">"A signed file from your distributor. Capstan checks it offline."</PageHeader>
        <Loaded live let:status>{content(status)}</Loaded>
    }
    .into_any()
}

/// Whether licensing is in use changes only with a restart.
fn content(status: Status) -> AnyView {
    if status.read_untracked().state == LicenseState::NotInUse {
        return view! {
            <div class="card">
                <EmptyState glyph=Glyph::CHECK_CIRCLE tone=Tone::Good title="No licence is needed">
                    "Nothing in this installation expires. A licence applies only where a distributor has configured a public key."
                </EmptyState>
            </div>
        }
        .into_any();
    }
    // On a phone, buttons that stick would cover most of so short a form.
    view! {
        <div class="grid items-start gap-4 xl:grid-cols-2 [&_.submit-buttons]:static">{state(status)}{install_form()}</div>
    }
    .into_any()
}

fn state_title(state: LicenseState) -> &'static str {
    match state {
        LicenseState::NotInUse => "Not in use",
        LicenseState::Valid => "Valid",
        LicenseState::Trial => "Trial",
        LicenseState::TrialEnding => "Trial ending",
        LicenseState::Expiring => "Expiring",
        LicenseState::Grace => "Grace period",
        LicenseState::ActivationDue => "Activation due",
        LicenseState::ReadOnly => "Read-only",
    }
}

fn state(status: Status) -> AnyView {
    let badge = move || {
        let state = status.read().state;
        view! { <Badge tone=license_tone(state)>{state_title(state)}</Badge> }
    };
    let line = |title: &'static str, value: AnyView| {
        view! {
            <div class="flex min-h-8 items-center">
                <dt class="w-28 shrink-0 text-muted">{title}</dt>
                <dd class="flex min-w-0 items-center gap-0.5 wrap-anywhere">{value}</dd>
            </div>
        }
    };
    let fact = move |title, value: fn(&LicenseStatus) -> Option<String>| {
        line(title, (move || or_absent(value(&status.read()))).into_any())
    };
    fn yes_or_no(yes: bool) -> String {
        if yes { "Yes" } else { "No" }.into()
    }
    let id = status.read_untracked().installation_id.clone().unwrap_or_default();
    let id = view! {
        <code class="font-mono text-xs">{id.clone()}</code>
        <span class="flex no-js:hidden"><CopyButton text=id what="installation id" /></span>
    };
    view! {
        <Card title="State" aside=move || badge>
            <p class="px-4 pt-3 wrap-anywhere">{move || status.read().message.clone()}</p>
            <dl class="px-4 py-2">
                {fact("Licensee", |it| it.licensee.clone())}
                {fact("Expires", |it| it.expires_at.map(|at| format!("{} UTC", at.to_string()[..16].replace('T', " "))))}
                {fact("Grace period", |it| it.expires_at.map(|_| counted(it.grace_days.into(), "day")))}
                {fact("Activated", |it| it.expires_at.map(|_| yes_or_no(it.activated)))}
                {fact("Enforced", |it| Some(yes_or_no(it.enforced)))}
                {line("Installation id", id.into_any())}
            </dl>
            <div class="flex flex-wrap items-center justify-between gap-3 border-t px-4 py-3">
                <p class="flex-1 basis-56 text-xs text-muted">
                    "To activate a licence, send the installation id to your distributor, and install the file that you get back."
                </p>
                {when(move || status.read().installed, move || remove_button(status))}
            </div>
        </Card>
    }
    .into_any()
}

fn remove_button(status: Status) -> AnyView {
    let toasts = use_toasts();
    let on_confirm = move |it: Confirmed| {
        it.submission.send_body(RemoveLicense {}, (), move |_| toasts.show(Tone::Good, "Removed the licence."));
    };
    let etag = Signal::derive(move || status.read().etag.clone());
    let licensee = Memo::new(move |_| status.read().licensee.clone());
    let button = move || {
        let target = licensee.get().unwrap_or_else(|| "file".into());
        view! {
            <ConfirmButton verb="Remove" noun="licence" target etag variant=Variant::Secondary on_confirm>
                "What is left of the trial from the first start applies again. "
                "If nothing is left and licensing is enforced, Capstan becomes read-only at once."
            </ConfirmButton>
        }
    };
    button.into_any()
}

fn install_form() -> AnyView {
    let (submission, toasts) = (Submission::new(json!({})), use_toasts());
    let field = submission.form.field("file");
    let on_submit = move |()| {
        submission.send(InstallLicense {}, move |_| {
            toasts.show(Tone::Good, "Installed the licence.");
            submission.form.document.try_set(json!({}));
        });
    };
    let caption =
        Caption::new("Licence file").required().hint("Paste it, or choose the file. It replaces the present one.");
    view! {
        <Card title="Install a licence">
            <SubmitForm submission submit="Install" on_submit>
                <TextField field caption lines=Lines::Many placeholder="-----BEGIN CAPSTAN LICENSE-----" />
                <FileLoader field />
            </SubmitForm>
        </Card>
    }
    .into_any()
}
