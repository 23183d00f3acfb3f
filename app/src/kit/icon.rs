//! Icons, drawn inline as strokes on a 24-unit grid.

use leptos::prelude::*;

/// The path data of an icon.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Glyph(pub &'static str);

macro_rules! circled {
    ($inside:literal) => {
        Glyph(concat!("M12 3a9 9 0 1 0 .01 0", $inside))
    };
}

impl Glyph {
    pub const ALERT: Self = Self("M12 4 2.5 20h19zM12 10v4m0 3h.01");
    pub const ARROW_DOWN: Self = Self("M12 5v14m-6-6 6 6 6-6");
    pub const ARROW_RIGHT: Self = Self("M5 12h14m-6-6 6 6-6 6");
    pub const ARROW_UP: Self = Self("M12 19V5m-6 6 6-6 6 6");
    pub const BLOCKED: Self = Self("M12 2l10 10-10 10L2 12zm0 6v4.5m0 3h.01");
    pub const CHECK: Self = Self("m5 12.5 4.5 4.5L19 7");
    pub const CHECK_CIRCLE: Self = circled!("M8 12.5l3 3 5-6");
    pub const CHEVRON_DOWN: Self = Self("m6 9 6 6 6-6");
    pub const CHEVRON_LEFT: Self = Self("m15 6-6 6 6 6");
    pub const CHEVRON_RIGHT: Self = Self("m9 6 6 6-6 6");
    pub const CIRCLE: Self = circled!("");
    pub const CLOCK: Self = circled!("M12 7v5l3 2");
    pub const CLOSE: Self = Self("m6 6 12 12M18 6 6 18");
    pub const CLOUD: Self = Self("M7 19a4.5 4.5 0 0 1-.5-9 6 6 0 0 1 11.5 1 4 4 0 0 1-.5 8z");
    pub const CLUSTER: Self = Self("m12 3 8 4.5v9L12 21l-8-4.5v-9zM4 7.5l8 4.5 8-4.5M12 12v9");
    pub const COPY: Self = Self("M9 9h11v11H9zM5 15H4V4h11v1");
    pub const CROSS_CIRCLE: Self = circled!("M9 9l6 6m0-6-6 6");
    pub const DOWNLOAD: Self = Self("M12 4v11m-5-5 5 5 5-5M5 20h14");
    pub const FOLDER: Self = Self("M3 5h6l2 3h10v11H3z");
    pub const GRID: Self = Self("M4 4h6v6H4zm10 0h6v6h-6zM4 14h6v6H4zm10 0h6v6h-6z");
    pub const INFO: Self = circled!("M12 11v5m0-8h.01");
    pub const KEY: Self = Self("M8 11a4.5 4.5 0 1 0 .01 0M11.2 12.3 20 3.5m-3.5 3.5 3 3");
    pub const LAYERS: Self = Self("m12 3 9 5-9 5-9-5zM3 12l9 5 9-5M3 16l9 5 9-5");
    pub const LIST: Self = Self("M9 6h11M9 12h11M9 18h11M4 6h.01M4 12h.01M4 18h.01");
    pub const LOCK: Self = Self("M5 11h14v9H5zm3 0V8a4 4 0 0 1 8 0v3");
    pub const LOGO: Self =
        Self("M12 7a5 5 0 1 0 .01 0M12 2v5m0 10v5M3.3 7l4.4 2.5m8.6 5 4.4 2.5M3.3 17l4.4-2.5m8.6-5L20.7 7M12 12h.01");
    pub const MENU: Self = Self("M4 6h16M4 12h16M4 18h16");
    pub const MOON: Self = Self("M20 14.5A8.5 8.5 0 1 1 9.5 4 7 7 0 0 0 20 14.5");
    pub const OVERVIEW: Self = Self("M4 4h16v16H4zm0 6h16M10 10v10");
    pub const PAUSE: Self = circled!("M10 9v6m4-6v6");
    pub const PENCIL: Self = Self("m4 20 1-4.5L16.5 4 20 7.5 8.5 19zM14 6.5l3.5 3.5");
    pub const PIN: Self = Self("M12 21c-4-4-7-7-7-11a7 7 0 0 1 14 0c0 4-3 7-7 11m0-13.5a2.5 2.5 0 1 0 .01 0");
    pub const PLAY: Self = circled!("M10 8.5v7l5.5-3.5z");
    pub const PLUS: Self = Self("M12 5v14M5 12h14");
    pub const PROGRESS: Self = Self("M12 3a9 9 0 1 1-9 9m1.2-4.5h.01M7.5 4.2h.01");
    pub const PULSE: Self = Self("M3 12h4l3-7 4 14 3-7h4");
    pub const QUESTION: Self = circled!("M9.5 9.5a2.5 2.5 0 1 1 2.5 2.5v1m0 3.5h.01");
    pub const REFRESH: Self = Self("M20 12a8 8 0 1 1-2.5-5.8L20 8.5m0-5v5h-5");
    pub const SCREEN: Self = Self("M3 5h18v11H3zm5 15h8m-4-4v4");
    pub const SEARCH: Self = Self("M11 4a7 7 0 1 0 .01 0M16 16l5 5");
    pub const SERVER: Self = Self("M4 4h16v7H4zm0 9h16v7H4zm4-5.5h.01M8 16.5h.01");
    pub const SETTINGS: Self = Self("M4 7h9m4 0h3M4 17h3m4 0h9M15 5a2 2 0 1 0 .01 0M9 15a2 2 0 1 0 .01 0");
    pub const SHIELD: Self = Self("m12 3 8 3v6c0 4-3 7.5-8 9-5-1.5-8-5-8-9V6zm0 0v18");
    pub const SIGN_OUT: Self = Self("M10 4H4v16h6m0-8h11m-4-4 4 4-4 4");
    pub const SUN: Self = Self(
        "M12 8a4 4 0 1 0 .01 0M12 2v2m0 16v2M2 12h2m16 0h2M5 5l1.4 1.4m11.2 11.2L19 19M5 19l1.4-1.4M17.6 6.4 19 5",
    );
    pub const TRASH: Self = Self("M4 7h16M9 7V4h6v3M6 7l1 13h10l1-13m-8 4v5m4-5v5");
    pub const UNPLUGGED: Self = circled!("M5.7 5.7l12.6 12.6");
    pub const UPLOAD: Self = Self("M12 15V4M7 9l5-5 5 5M5 20h14");
    pub const USER: Self = Self("M12 4a4 4 0 1 0 .01 0M4.5 20.5a7.5 5.5 0 0 1 15 0");
    pub const USERS: Self =
        Self("M9 5a3.5 3.5 0 1 0 .01 0M2.5 20a6.5 5 0 0 1 13 0M16 5.3a3.5 3.5 0 0 1 0 6.4m2.5 4c1.8.8 3 2.4 3 4.3");
}

/// Decoration: the words beside it carry the meaning.
#[component]
pub fn Icon(glyph: Glyph, #[prop(optional)] class: &'static str) -> impl IntoView {
    let class: Oco<'static, str> = if class.is_empty() { "icon".into() } else { format!("icon {class}").into() };
    view! { <svg class=class viewBox="0 0 24 24" aria-hidden="true"><path d=glyph.0 /></svg> }
}
