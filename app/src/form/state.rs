//! A form's document and errors, and the handle by which a control reaches its part of them.

use leptos::prelude::*;
use model::{FieldError, operation::Declaration};
use serde_json::Value;

use super::{Path, encloses, focus, path::nearest};

#[derive(Clone, Copy)]
pub struct Form {
    /// Holds notes too: send what [`super::document::read`] makes of it.
    pub document: RwSignal<Value>,
    pub errors: RwSignal<Vec<FieldError>>,
    /// The paths of the fields on screen.
    shown: RwSignal<Vec<String>>,
}

impl Form {
    pub fn new(document: Value) -> Self {
        Self { document: RwSignal::new(document), errors: RwSignal::default(), shown: RwSignal::default() }
    }

    pub fn field(self, key: &str) -> Field {
        Field::new(self, Path::default().key(key), None)
    }

    /// The errors that no field on screen shows.
    pub fn stray_errors(self) -> Vec<FieldError> {
        let mut errors = self.errors.get();
        errors.retain(|error| self.landing(&error.field).is_none());
        errors
    }

    /// Focuses the field that shows errors at `path`, once it has unfolded, or else the first with an error.
    pub fn focus_error(self, path: Option<String>) {
        request_animation_frame(move || {
            match self.shown.try_with_untracked(|shown| nearest(shown, path.as_ref()?).cloned()).flatten() {
                Some(field) => focus::first(&format!("[id='{}']", element_id(&field))),
                None => focus::first("form [aria-invalid=true], form [data-invalid]"),
            }
        });
    }

    fn landing(self, error: &str) -> Option<String> {
        self.shown.with(|shown| nearest(shown, error).cloned())
    }
}

#[derive(Clone, Copy)]
pub struct Field {
    pub form: Form,
    path: StoredValue<Path>,
    /// What an emptied control leaves behind, where its entry in a list or map has to stay.
    blank: StoredValue<Option<Value>>,
}

impl Field {
    fn new(form: Form, path: Path, blank: Option<Value>) -> Self {
        Self { form, path: StoredValue::new(path), blank: StoredValue::new(blank) }
    }

    pub fn key(self, key: &str) -> Self {
        Self::new(self.form, self.path.read_value().key(key), None)
    }

    pub fn index(self, index: usize) -> Self {
        Self::new(self.form, self.path.read_value().index(index), None)
    }

    /// A place beside this one, which gives an id to a control or group that holds no value of its own.
    pub fn aside(self, name: &str) -> Self {
        self.key(&format!("\0{name}"))
    }

    pub fn last_key(self) -> String {
        self.path.read_value().last_key().unwrap_or_default().to_owned()
    }

    /// The same place as an entry, which holds `blank` when it is cleared.
    pub fn entry(self, blank: Value) -> Self {
        Self { blank: StoredValue::new(Some(blank)), ..self }
    }

    pub fn is_entry(self) -> bool {
        self.blank.read_value().is_some()
    }

    /// The path, as errors name it.
    pub fn name(self) -> String {
        self.path.read_value().to_string()
    }

    pub fn id(self) -> String {
        element_id(&self.name())
    }

    pub fn with<T>(self, read: impl FnOnce(Option<&Value>) -> T) -> T {
        let value = self.form.document.read();
        read(self.path.read_value().get(&value))
    }

    pub fn get(self) -> Option<Value> {
        self.with(|value| value.cloned())
    }

    pub fn is_set(self) -> bool {
        self.with(|value| value.is_some())
    }

    /// How many items the list here has.
    pub fn count(self) -> usize {
        self.with(|value| value.and_then(Value::as_array).map_or(0, Vec::len))
    }

    pub fn set(self, value: Value) {
        self.form.document.update(|document| self.path.read_value().set(document, value));
        self.forget_errors();
    }

    /// Takes the value away, and an entry with it.
    pub fn remove(self) {
        self.form.document.update(|document| self.path.read_value().unset(document));
        self.forget_errors();
    }

    /// Sets the value, or clears it.
    pub fn put(self, value: Option<Value>) {
        match value.or_else(|| self.blank.get_value()) {
            Some(value) => self.set(value),
            None => self.remove(),
        }
    }

    /// Removes an item of the list here. Errors go too, since they count items.
    pub fn remove_item(self, index: usize) {
        if self.count() > 1 {
            self.index(index).remove()
        } else {
            self.put(None)
        }
        self.forget_errors();
    }

    fn forget_errors(self) {
        let name = self.name();
        self.form.errors.maybe_update(|errors| {
            let before = errors.len();
            errors.retain(|error| !encloses(&name, &error.field) && !encloses(&error.field, &name));
            errors.len() < before
        });
    }

    pub fn has_errors_within(self) -> bool {
        let name = self.name();
        self.form.errors.with(|errors| errors.iter().any(|error| encloses(&name, &error.field)))
    }

    /// Lets errors land here for as long as the calling view lives, and returns their text.
    pub fn show_errors(self) -> Memo<Option<String>> {
        let (form, name) = (self.form, self.name());
        form.shown.update(|shown| shown.push(name.clone()));
        let leaving = name.clone();
        on_cleanup(move || {
            form.shown.try_update(|shown| shown.iter().position(|name| *name == leaving).map(|at| shown.remove(at)));
        });
        Memo::new(move |_| {
            let errors = form.errors.read();
            let ours = errors.iter().filter(|error| form.landing(&error.field).as_ref() == Some(&name));
            let lines: Vec<String> = ours
                .map(|error| match error.field[name.len()..].trim_start_matches('.') {
                    "" => error.message.clone(),
                    below => format!("{}: {}", super::document::printable(below), error.message),
                })
                .collect();
            (!lines.is_empty()).then(|| lines.join(" "))
        })
    }
}

fn element_id(path: &str) -> String {
    format!("field-{}", Declaration::segment(path))
}
