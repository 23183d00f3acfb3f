//! The viewer's API tokens. A new one is held only in this page's memory.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    Page, Window,
    account::{DEFAULT_TOKEN_DAYS, IssuedToken, MAX_TOKEN_DAYS, NewToken, TokenRow},
    operation::{CreateToken, DeleteToken, GetViewer, ListTokens, Operation},
};
use serde_json::json;

use super::moment;
use crate::{
    data::{use_live, use_now},
    form::{Caption, Notation, SelectField, Submission, SubmitForm, SwitchField, TextField, focus, plain, when},
    kit::{
        Badge, Button, Card, ConfirmButton, Confirmed, CopyButton, Glyph, LinkButton, Loaded, Panel, SidePanel, Table,
        Tone, Variant, headings, keyed_rows, use_toasts,
    },
    listing::Listing,
    settings::statements::{Statements, blank_statement, statement_list},
    text, urls,
};

const LIFETIMES_IN_DAYS: [u32; 5] = [1, 7, 30, DEFAULT_TOKEN_DAYS, MAX_TOKEN_DAYS];
const ISSUED_ID: &str = "issued-token";

type Issued = RwSignal<Option<IssuedToken>>;

pub fn card() -> AnyView {
    let listing = Listing::new(urls::account());
    let [creating, scope] = ["new", "scope"].map(|parameter| Panel::new(listing, parameter));
    let live = use_live(|| ListTokens { limit: Some(Window::MAX_LIMIT), offset: None });
    let issued: Issued = RwSignal::new(None);
    // Once the panel has closed, and given the focus back.
    Effect::new(move || {
        if issued.read().is_some() && creating.value().is_none() {
            focus::soon(ISSUED_ID.into());
        }
    });
    let create = move || {
        let href = Signal::derive(move || creating.href("token"));
        view! { <LinkButton href icon=Glyph::PLUS attr:data-noscroll=true>"Create token"</LinkButton> }
    };
    let scope_of = move |id: String| {
        move || Some(statement_list(live.data()?.items.iter().find(|token| token.id == id)?.scope.as_ref()?))
    };
    view! {
        <Card title="API tokens" aside=create>
            {move || issued.get().map(|token| shown_once(token, issued))}
            <Loaded live inline=true let:page>{table(page, scope, issued)}</Loaded>
        </Card>
        <SidePanel panel=creating title=|_| "Create token".into() let:_noun>{create_form(creating, issued)}</SidePanel>
        <SidePanel panel=scope title=|_| "Scope of the token".into() let:id>
            <p class="text-muted">"It may do only what both these statements and your policies allow."</p>
            <div class="card">{scope_of(id)}</div>
        </SidePanel>
    }
    .into_any()
}

fn table(page: Memo<Arc<Page<TokenRow>>>, scope: Panel, issued: Issued) -> AnyView {
    let rows = Memo::new(move |_| page.read().items.clone());
    let table = move || {
        view! {
            <Table label="Your tokens" head=headings(&["Name", "Scope", "Created", "Expires", "Actions"])>
                {keyed_rows(rows, |token| token.id.clone(), move |token| row(token.get_untracked(), scope, issued))}
            </Table>
        }
        .into_any()
    };
    let empty =
        || view! { <p class="p-4 text-muted">"You have none. A token lets a script act as you."</p> }.into_any();
    (when(move || !rows.read().is_empty(), table), when(move || rows.read().is_empty(), empty)).into_any()
}

fn row(TokenRow { id, name, created_at, expires_at, scope }: TokenRow, panel: Panel, issued: Issued) -> AnyView {
    let (id, toasts, now) = (StoredValue::new(id), use_toasts(), use_now());
    let on_confirm = move |it: Confirmed| {
        let id = id.get_value();
        it.submission.send_body(DeleteToken { id: id.clone() }, (), move |()| {
            toasts.show(Tone::Good, "Revoked the token.");
            issued.try_update(|issued| issued.take_if(|token| token.id == id));
        });
    };
    let scope = match scope {
        None => "All that you may do".into_any(),
        Some(statements) => view! {
            <a class="link" href=move || panel.href(&id.get_value()) data-noscroll>
                {text::counted(statements.len(), "statement")}
            </a>
        }
        .into_any(),
    };
    let has_expired = Memo::new(move |_| expires_at <= now.get());
    let target = name.clone();
    view! {
        <tr>
            <th scope="row" class="w-full">
                <span class="mr-2">{name}</span>
                {move || has_expired.get().then(|| view! { <Badge tone=Tone::Warn>"Expired"</Badge> })}
            </th>
            <td>{scope}</td>
            <td>{moment(created_at)}</td>
            <td>{moment(expires_at)}</td>
            <td class="row-actions">
                <ConfirmButton verb="Revoke" noun="token" target on_confirm>
                    "Whatever uses it stops working at once. This cannot be undone."
                </ConfirmButton>
            </td>
        </tr>
    }
    .into_any()
}

fn create_form(panel: Panel, issued: Issued) -> AnyView {
    let submission = Submission::new(json!({"expiresInDays": DEFAULT_TOKEN_DAYS, "scope": [blank_statement()]}));
    let [name, days, narrowed, scope] =
        ["name", "expiresInDays", "narrowed", "scope"].map(|key| submission.form.field(key));
    let (statements, is_narrowed) = (Statements::new(scope), move || narrowed.get() == Some(true.into()));
    let on_submit = move |()| match is_narrowed().then(|| statements.checked()).transpose() {
        Err(faults) => submission.refuse(faults),
        Ok(scope) => {
            let name = name.get().as_ref().map(plain).unwrap_or_default();
            let expires_in_days = days.get().and_then(|days| days.as_u64()?.try_into().ok());
            submission.send_body(
                CreateToken {},
                NewToken { name, expires_in_days, expires_at: None, scope },
                move |token| {
                    issued.try_set(Some(token));
                    panel.close();
                },
            );
        }
    };
    let options = Vec::from(LIFETIMES_IN_DAYS.map(|days| (days.into(), text::counted(days as usize, "day"))));
    let narrowing =
        Caption::new("Narrow its scope").hint("Otherwise it may do all that you may. It can never do more.");
    view! {
        <SubmitForm submission submit="Create token" on_submit on_cancel=move |()| panel.close()>
            <div class="fields">
                <TextField field=name caption=Caption::new("Name").required() notation=Notation::Word placeholder="What will use it" />
                <SelectField field=days caption=Caption::new("Expires in") options />
                <SwitchField field=narrowed caption=narrowing />
            </div>
            {when(is_narrowed, move || statements.editor("Scope"))}
        </SubmitForm>
    }
    .into_any()
}

fn shown_once(IssuedToken { token, name, .. }: IssuedToken, issued: Issued) -> AnyView {
    let url = window().location().origin().unwrap_or_default() + &urls::under_base(GetViewer::DECLARATION.path);
    let example = format!("curl -H 'Authorization: Bearer {token}' {url}");
    let line = |text: String, what: &'static str| {
        view! {
            <div class="flex items-center gap-2 rounded-md border bg-surface py-1 pr-1 pl-3">
                <code class="min-w-0 flex-1 text-xs wrap-anywhere select-all">{text.clone()}</code>
                <CopyButton text what variant=Variant::Ghost>"Copy"</CopyButton>
            </div>
        }
    };
    view! {
        <div
            id=ISSUED_ID
            class="flex flex-col gap-2 border-b bg-good-soft p-4 outline-none"
            role="group"
            tabindex="-1"
            aria-label="New token"
        >
            <p class="wrap-anywhere">
                <strong class="font-semibold">{format!("Copy the token {name} now. ")}</strong>
                "It is shown only this once."
            </p>
            {line(token, "token")}
            {line(example, "curl example")}
            <div><Button on_click=move |()| issued.set(None)>"Done"</Button></div>
        </div>
    }
    .into_any()
}
