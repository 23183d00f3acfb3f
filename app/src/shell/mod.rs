//! The frame around every page but sign-in.

mod license_strip;
mod palette;
mod sidebar;
mod theme;
mod top_bar;

use leptos::{html, prelude::*};
use leptos_router::hooks::use_location;
use model::{
    SupervisorRow, Viewer, Window,
    access::Action,
    operation::{GetViewer, ListSupervisors},
};

pub use self::license_strip::license_tone;
use self::{license_strip::LicenseStrip, palette::Palette, sidebar::Sidebar, theme::ThemeChoice, top_bar::TopBar};
use crate::{
    data::use_live,
    kit::{Glyph, Icon, Toaster},
    place::Place,
};

/// What every page may ask without a request of its own.
#[derive(Clone, Copy)]
pub struct Session {
    pub viewer: Memo<Option<Viewer>>,
    pub supervisors: Memo<Vec<SupervisorRow>>,
}

impl Session {
    pub fn viewer_id(self) -> Option<String> {
        self.viewer.get().map(|viewer| viewer.id)
    }

    /// Whether the viewer holds the action on at least something.
    pub fn may(self, action: Action) -> bool {
        self.viewer.read().as_ref().is_some_and(|viewer| viewer.may(action))
    }

    pub fn supervisor(self, name: &str) -> Option<SupervisorRow> {
        self.supervisors.read().iter().find(|supervisor| supervisor.name == name).cloned()
    }
}

pub fn use_session() -> Session {
    expect_context()
}

#[component]
pub fn Shell(children: Children) -> impl IntoView {
    let viewer = use_live(|| GetViewer {});
    let supervisors = use_live(|| ListSupervisors { limit: Some(Window::MAX_LIMIT), ..ListSupervisors::default() });
    provide_context(Session {
        viewer: Memo::new(move |_| viewer.data().as_deref().cloned()),
        supervisors: Memo::new(move |_| supervisors.data().map(|page| page.items.clone()).unwrap_or_default()),
    });

    let path = use_location().pathname;
    let place = Memo::new(move |_| Place::of(&path.read()));
    let (theme, searching) = (ThemeChoice::new(), RwSignal::new(false));
    // The link that was followed is often gone, and would take the keyboard's position with it.
    let main = NodeRef::<html::Main>::new();
    Effect::watch(move || path.track(), move |(), _, _| _ = main.get_untracked().map(|main| main.focus()), false);

    view! {
        // `external` keeps the router out of it, so that the browser moves the focus.
        <a class="button fixed top-2 left-2 z-50 not-focus:sr-only" href="#main" rel="external">"Skip to content"</a>
        <Sidebar place />
        <div class="lg:pl-52">
            <TopBar place theme searching />
            <LicenseStrip />
            <main
                id="main"
                class="mx-auto flex max-w-[110rem] flex-col gap-4 px-4 pt-5 pb-12 outline-none lg:px-6"
                tabindex="-1"
                node_ref=main
            >
                {children()}
            </main>
        </div>
        <Palette open=searching theme />
        <Toaster />
    }
}

#[component]
pub fn Logo() -> impl IntoView {
    view! {
        <span class="flex items-center gap-2 text-base font-semibold tracking-tight">
            <span class="rounded-md bg-accent p-1 text-accent-ink"><Icon glyph=Glyph::LOGO class="size-4.5" /></span>
            "Capstan"
        </span>
    }
}
