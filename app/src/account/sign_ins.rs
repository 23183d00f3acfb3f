//! Where the viewer is signed in.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    Page, Window,
    account::SignInRow,
    operation::{EndSignIn, ListSignIns},
};

use super::moment;
use crate::{
    data::use_live,
    kit::{Badge, Card, ConfirmButton, Confirmed, Loaded, Table, Tone, headings, keyed_rows, use_toasts},
};

pub fn card() -> AnyView {
    let live = use_live(|| ListSignIns { limit: Some(Window::MAX_LIMIT), offset: None });
    view! { <Card title="Sign-ins"><Loaded live inline=true let:page>{table(page)}</Loaded></Card> }.into_any()
}

fn table(page: Memo<Arc<Page<SignInRow>>>) -> AnyView {
    // The stream reads this list only now and then.
    let ended = RwSignal::new(Vec::new());
    let rows =
        Memo::new(move |_| page.read().items.iter().filter(|it| !ended.read().contains(&it.id)).cloned().collect());
    view! {
        <Table label="Your sign-ins" head=headings(&["Browser", "Address", "Signed in", "Expires", "Actions"])>
            {keyed_rows(rows, |it| it.id.clone(), move |it| row(it, ended))}
        </Table>
    }
    .into_any()
}

fn row(sign_in: Memo<SignInRow>, ended: RwSignal<Vec<String>>) -> AnyView {
    let (SignInRow { id, current, address, user_agent, created_at, .. }, toasts) =
        (sign_in.get_untracked(), use_toasts());
    let name = browser(&user_agent);
    let on_confirm = move |it: Confirmed| {
        let id = id.clone();
        it.submission.send_body(EndSignIn { id: id.clone() }, (), move |()| {
            toasts.show(Tone::Good, "Ended the sign-in.");
            ended.try_update(|ended| ended.push(id));
        });
    };
    let target = format!("{name} from {address}");
    view! {
        <tr>
            <th scope="row" class="w-full" title=user_agent>
                <span class="mr-2">{name}</span>
                {current.then(|| view! { <Badge tone=Tone::Good>"This one"</Badge> })}
            </th>
            <td>{address}</td>
            <td>{moment(created_at)}</td>
            <td>{move || moment(sign_in.read().expires_at)}</td>
            <td class="row-actions">
                <ConfirmButton verb="End" noun="sign-in" target on_confirm>
                    {if current { "This is the one you are using, so you will be signed out." } else { "Its open tabs go to the sign-in page." }}
                </ConfirmButton>
            </td>
        </tr>
    }
    .into_any()
}

/// "Firefox on Linux". Browsers name their ancestors too, so the order matters.
fn browser(user_agent: &str) -> String {
    const BROWSERS: &[(&str, &str)] =
        &[("Edg", "Edge"), ("OPR/", "Opera"), ("Firefox/", "Firefox"), ("Chrome/", "Chrome"), ("Safari/", "Safari")];
    const SYSTEMS: &[(&str, &str)] = &[
        ("Android", "Android"),
        ("like Mac OS", "iOS"),
        ("Mac OS", "macOS"),
        ("Windows", "Windows"),
        ("CrOS", "ChromeOS"),
        ("Linux", "Linux"),
    ];
    let find = |known: &[(&str, &'static str)]| known.iter().find(|it| user_agent.contains(it.0)).map(|it| it.1);
    match (find(BROWSERS), find(SYSTEMS), user_agent.split_whitespace().next()) {
        (Some(browser), Some(system), _) => format!("{browser} on {system}"),
        (Some(name), ..) | (.., Some(name)) => name.chars().take(40).collect(),
        _ => "Unknown".into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_browser_is_not_taken_for_its_ancestors() {
        assert_eq!(browser("Mozilla/5.0 (Windows NT 10.0) Chrome/140.0 Safari/537.36 Edg/140.0"), "Edge on Windows");
        assert_eq!(browser("Mozilla/5.0 (Linux; Android 16) Chrome/140.0 Mobile Safari/537.36"), "Chrome on Android");
        assert_eq!(browser("Mozilla/5.0 (iPhone; CPU iPhone OS 18_0 like Mac OS X) Safari/604.1"), "Safari on iOS");
        assert_eq!([browser("curl/8.5.0"), browser("")], ["curl/8.5.0", "Unknown"]);
    }
}
