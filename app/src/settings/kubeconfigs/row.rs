//! One kubeconfig in the list, with what the viewer may do to it.

use leptos::{prelude::*, task::spawn_local};
use model::{
    access::Action,
    kubeconfig::{KubeconfigRow, Origin, Toggle},
    operation::{DeleteKubeconfig, DownloadKubeconfig, Operation, ToggleKubeconfig},
    supervisor_title,
};

use super::Panels;
use crate::{
    data::call_if_unchanged,
    form::when,
    kit::{Button, ConfirmButton, Confirmed, Glyph, Icon, Panel, Status, Tone, Variant, use_toasts},
    settings::list::{holds, row_link},
    shell::use_session,
    supervisors::{home_url, state_look},
    text, urls,
};

const HIDES_FILE: &str = "A file gives the same name. It is ignored for as long as this upload exists.";

pub fn row(row: Memo<KubeconfigRow>, panels: Panels) -> AnyView {
    let (name, session) = (StoredValue::new(row.read_untracked().name.clone()), use_session());
    let title = move || supervisor_title(&name.read_value()).to_owned();
    let home = Memo::new(move |_| session.supervisor(&name.read_value()).as_ref().map(home_url));
    let heading = move || match home.get() {
        Some(href) => view! { <a href=href>{title()}</a> }.into_any(),
        None => title().into_any(),
    };
    let state = move || {
        let KubeconfigRow { state, message, warnings, hides_file, .. } = row.get();
        let (tone, glyph, word) = state.map_or((Tone::Neutral, Glyph::PAUSE, "Disabled"), state_look);
        let notes = message.into_iter().chain(warnings).chain(hides_file.then(|| HIDES_FILE.into()));
        view! {
            <Status tone glyph word />
            {notes.map(|note| view! { <p class="text-xs">{note}</p> }).collect_view()}
        }
    };
    view! {
        <tr>
            <th scope="row">{heading}</th>
            <td class="w-full min-w-48 py-1.5 whitespace-normal wrap-anywhere">{state}</td>
            <td>{move || text::or_absent(row.read().label.as_ref())}</td>
            <td>{move || text::or_absent(row.read().site.as_ref())}</td>
            <td>{move || if row.read().origin == Origin::Upload { "Upload" } else { "File" }}</td>
            <td class="max-w-64 truncate font-mono text-xs" title=move || row.read().server.clone()>
                {move || text::or_absent(row.read().server.as_ref())}
            </td>
            <td class="row-actions">{actions(row, name, panels)}</td>
        </tr>
    }
    .into_any()
}

fn actions(row: Memo<KubeconfigRow>, name: StoredValue<String>, panels: Panels) -> AnyView {
    let (toasts, etag) = (use_toasts(), Signal::derive(move || row.read().etag.clone()));
    let may = move |action| holds(&row.read().can, action);
    let link = move |action, glyph, verb, panel: Panel| {
        let href = Signal::derive(move || panel.href(&name.get_value()));
        when(move || may(action), move || row_link(glyph, verb, supervisor_title(&name.get_value()), href))
    };
    let disable = move || {
        let on_confirm = move |it: Confirmed| {
            let (operation, body) = (ToggleKubeconfig { name: name.get_value() }, Toggle { enabled: false });
            it.submission.send_body(operation, body, move |row| {
                toasts.show(Tone::Good, format!("Disabled {}.", row.name));
                it.close();
            });
        };
        view! {
            <ConfirmButton verb="Disable" noun="supervisor" target=name.get_value() etag icon=Glyph::PAUSE on_confirm>
                "It and its clusters leave the fleet, for everyone, until it is enabled again. They keep running."
            </ConfirmButton>
        }
        .into_any()
    };
    let enable = move || {
        let on_click = move |()| {
            let (operation, etag) = (ToggleKubeconfig { name: name.get_value() }, etag.get_untracked());
            spawn_local(async move {
                match call_if_unchanged(&operation, &Toggle { enabled: true }, &etag).await {
                    Ok(row) => toasts.show(Tone::Good, format!("Enabled {}.", row.name)),
                    Err(problem) => toasts.show(Tone::Bad, problem.detail),
                }
            });
        };
        let label = format!("Enable {}", name.get_value());
        view! { <Button variant=Variant::Ghost icon=Glyph::PLAY label attr:title="Enable" on_click /> }.into_any()
    };
    let download = move || {
        let href = urls::under_base(&DownloadKubeconfig { name: name.get_value() }.url());
        let label = format!("Download {}", name.get_value());
        view! {
            <a class="button ghost" href=href download="" aria-label=label title="Download, with its credential">
                <Icon glyph=Glyph::DOWNLOAD />
            </a>
        }
        .into_any()
    };
    let delete = move || {
        let on_confirm = move |it: Confirmed| {
            let report = format!("Deleted kubeconfig {}.", name.get_value());
            it.submission.send_body(DeleteKubeconfig { name: name.get_value() }, (), move |()| {
                toasts.show(Tone::Good, report);
            });
        };
        view! {
            <ConfirmButton verb="Delete" noun="kubeconfig" target=name.get_value() etag icon=Glyph::TRASH on_confirm>
                <p>"Capstan forgets its credential, and its clusters leave the fleet. They keep running."</p>
                <p>"Policies and projects that name it stay, and apply to the next supervisor of this name."</p>
                {move || row.read().hides_file.then(|| view! { <p class="text-ink">"The file of this name then takes its place."</p> })}
            </ConfirmButton>
        }
        .into_any()
    };
    view! {
        {link(Action::KubeconfigCheck, Glyph::PULSE, "Check", panels.check)}
        {link(Action::KubeconfigUpdate, Glyph::PENCIL, "Edit", panels.edit)}
        {link(Action::KubeconfigReplace, Glyph::KEY, "Replace credential", panels.replace)}
        {when(move || may(Action::KubeconfigToggle) && row.read().enabled, disable)}
        {when(move || may(Action::KubeconfigToggle) && !row.read().enabled, enable)}
        {when(move || may(Action::KubeconfigDownload), download)}
        {when(move || may(Action::KubeconfigDelete), delete)}
    }
    .into_any()
}
