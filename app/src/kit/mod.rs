//! The pieces that pages are built from. Their styles are in `style/kit.css`.

mod button;
mod confirm;
mod dialog;
mod icon;
mod layout;
mod loaded;
mod notice;
mod panel;
mod status;
mod table;
mod toast;

pub use button::{Button, CopyButton, LinkButton, Variant};
pub use confirm::{ConfirmButton, Confirmed};
pub use dialog::Dialog;
pub use icon::{Glyph, Icon};
pub use layout::{Card, Gauge, PageHeader, PageTitle, Tabs, Tile};
pub use loaded::{Loaded, ProblemState};
pub use notice::{EmptyState, Notice};
pub use panel::{Panel, SidePanel};
pub use status::{Badge, Status, Tone};
pub use table::{Table, headings, keyed_rows};
pub use toast::{Toaster, Toasts, provide_toasts, use_toasts};
