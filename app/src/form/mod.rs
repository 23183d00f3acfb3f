//! The form kit. Its styles are in `style/form.css`.
//!
//! A [`Form`] edits one JSON document, and a [`Field`] is a path into it. The API names faults by the same paths,
//! so an error finds its control without any wiring.

mod choice;
pub mod document;
mod entries;
mod file;
mod flow;
pub mod focus;
mod frame;
mod names;
mod notation;
mod path;
pub mod schema;
mod state;
mod submit;
mod text;
mod wizard;

pub use choice::{Binding, Choice, SelectField, SwitchField, choices};
pub use entries::map_entries;
pub use file::FileLoader;
pub use flow::{each, repeat, when};
pub use frame::{Caption, FieldGroup, Highlight};
pub use names::{NamesField, Suggestion};
pub use notation::{Notation, plain};
pub use path::{Path, encloses};
pub use state::{Field, Form};
pub use submit::{Refusal, Submission, SubmitForm};
pub use text::{Lines, TextField};
pub use wizard::{STEP_HEADING, StepLink, Wizard};
