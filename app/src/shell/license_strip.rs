//! The strip under the top bar, while the licence needs attention.

use leptos::prelude::*;
use model::{access::Action, license::LicenseState, operation::GetLicense};

use super::use_session;
use crate::{
    data::use_live,
    kit::{Icon, Tone},
    urls,
};

pub fn license_tone(state: LicenseState) -> Tone {
    match state {
        LicenseState::NotInUse | LicenseState::Trial => Tone::Neutral,
        LicenseState::Valid => Tone::Good,
        LicenseState::TrialEnding | LicenseState::Expiring | LicenseState::ActivationDue => Tone::Warn,
        LicenseState::Grace | LicenseState::ReadOnly => Tone::Bad,
    }
}

#[component]
pub fn LicenseStrip() -> impl IntoView {
    let (license, session) = (use_live(|| GetLicense {}), use_session());
    move || {
        let status = license.data().filter(|status| status.state.needs_attention())?;
        let tone = license_tone(status.state);
        let manage = || view! { <a class="ml-2 font-medium whitespace-nowrap underline" href=urls::settings("licence")>"Manage licence"</a> };
        Some(view! {
            <aside class=tone.on("notice rounded-none border-0 border-b px-4 lg:px-6") aria-label="Licence">
                <Icon glyph=tone.glyph() />
                <p>{status.message.clone()}{session.may(Action::LicenseUpdate).then(manage)}</p>
            </aside>
        })
    }
}
