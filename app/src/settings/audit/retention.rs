//! Sets for how long events are kept, and says beforehand what that deletes.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    Timestamp,
    audit::{MAX_RETENTION_DAYS, MIN_RETENTION_DAYS, Retention},
    operation::{ListAudit, SetAuditRetention},
};
use serde_json::json;

use crate::{
    data::{use_live_when, use_now},
    form::{Caption, Notation, Submission, SubmitForm, TextField},
    kit::{Notice, Panel, Tone, use_toasts},
    text,
};

const SECONDS_PER_DAY: i64 = 86_400;

pub fn form(kept: Memo<Arc<Retention>>, panel: Panel) -> AnyView {
    let etag = Signal::derive(move || kept.read().etag.clone());
    let (submission, toasts) = (Submission::editing(json!({"days": kept.read_untracked().days}), etag), use_toasts());
    let (field, now) = (submission.form.field("days"), use_now().get_untracked());
    let cutoff = Memo::new(move |_| {
        let lower = i64::from(MIN_RETENTION_DAYS)..i64::from(kept.read().days);
        let days = field.get()?.as_i64().filter(|days| lower.contains(days))?;
        Some(Timestamp::from_second(now.as_second() - days * SECONDS_PER_DAY).ok()?.to_string())
    });
    let doomed =
        use_live_when(move || Some(ListAudit { to: Some(cutoff.get()?), limit: Some(0), ..Default::default() }));
    let warning = move || {
        let day = cutoff.get()?.split('T').next()?.to_owned();
        let count = doomed.data().filter(|_| !doomed.pending()).map(|page| text::counted(page.total, "event"));
        let words = format!("Within an hour, everything from before {day} is deleted for good");
        Some(view! {
            <Notice tone=Tone::Warn>
                {words}{count.map(|count| format!(": {count}"))}". Export first what you still need."
            </Notice>
        })
    };
    let on_submit = move |()| {
        submission.send(SetAuditRetention {}, move |kept| {
            toasts.show(Tone::Good, format!("Events are now kept for {} days.", kept.days));
            panel.close();
        });
    };
    let hint = format!("From {MIN_RETENTION_DAYS} to {MAX_RETENTION_DAYS}. Older events are deleted every hour.");
    view! {
        <SubmitForm submission submit="Save" on_submit on_cancel=move |()| panel.close()>
            <TextField field caption=Caption::new("Days to keep").required().hint(hint) notation=Notation::Count />
            <div role="status">{warning}</div>
        </SubmitForm>
    }
    .into_any()
}
