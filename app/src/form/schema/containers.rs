//! The groups of fields for objects, lists and maps.

use std::sync::Arc;

use leptos::prelude::*;
use model::Schema;
use serde_json::Value;

use super::{
    Node, Shape, hints,
    layout::{Headed, gather},
};
use crate::{
    form::{Caption, Field, FieldGroup, Lines, Notation, TextField, document, focus, map_entries, repeat, when},
    kit::{Badge, Button, Glyph, Variant},
};

impl Node {
    /// The fields for some of an object's properties, under their sections and groups.
    /// A section for which `is_at_home` holds is the part of the form that they are already in.
    pub fn properties(self, names: &[String], is_at_home: fn(&str) -> bool) -> AnyView {
        let sections = gather(&self.schema.read_value(), names, "section");
        let section = |(title, names): Headed| {
            let groups = gather(&self.schema.read_value(), &names, "group");
            let section = title.clone().unwrap_or_default();
            let group = move |(title, names): Headed| {
                let place = format!("group {section}");
                self.under_heading(title, place, None, names.clone(), move || {
                    names.iter().map(|name| self.toggled(name)).collect_view().into_any()
                })
            };
            let groups = move || groups.iter().cloned().map(&group).collect_view().into_any();
            self.under_heading(title.filter(|title| !is_at_home(title)), "section".into(), Some(true), names, groups)
        };
        sections.into_iter().map(section).collect_view().into_any()
    }

    fn under_heading(
        self,
        title: Option<String>,
        place: String,
        open: Option<bool>,
        names: Vec<String>,
        fields: impl Fn() -> AnyView + Send + Sync + 'static,
    ) -> AnyView {
        let Some(title) = title else { return fields() };
        let members: Vec<_> = names.iter().map(|name| self.field.key(name)).collect();
        let has_errors = Signal::derive(move || members.iter().any(|member| member.has_errors_within()));
        let field = self.field.aside(&format!("{place} {title} {}", names[0]));
        let fields = StoredValue::new(Arc::new(fields) as Arc<dyn Fn() -> AnyView + Send + Sync>);
        let group = move || {
            let caption = Caption::new(title.clone());
            view! { <FieldGroup field caption open has_errors>{fields.get_value()()}</FieldGroup> }.into_any()
        };
        when(move || names.iter().any(|name| self.shows(name)), group)
    }

    fn toggled(self, name: &str) -> AnyView {
        let Some(property) = self.property(name) else { return ().into_any() };
        let (name, required) = (name.to_owned(), self.requires(name));
        when(move || self.shows(&name), move || property.view(Caption { required, ..property.caption() }))
    }

    pub(super) fn object(self, caption: Caption) -> AnyView {
        let (field, schema) = (self.field, self.schema.get_value());
        let mut names = self.property_names();
        let is_group = |name: &String| !matches!(Shape::of(&schema.properties[name]), Shape::Scalar);
        names.sort_by_key(|name| (is_group(name), !self.requires(name)));
        let others = move || {
            let caption = Caption::new("Other fields").hint("A JSON object, for what the class does not describe.");
            let field = field.key(document::OTHER_FIELDS);
            view! {
                <div class="col-span-full">
                    <TextField field caption notation=Notation::JsonObject lines=Lines::Many />
                </div>
            }
        };
        let open = Some(self.depth <= 1 || caption.required || field.is_set());
        let has_defaults = schema.properties.values().any(|property| property.default.is_some());
        let actions = self.empty_action(&caption, has_defaults);
        let free_form = schema.free_form;
        view! {
            <FieldGroup field caption open actions=|| actions>
                {self.properties(&names, |_| false)}
                {free_form.then(others)}
            </FieldGroup>
        }
        .into_any()
    }

    pub(super) fn list(self, caption: Caption) -> AnyView {
        let (field, label) = (self.field, StoredValue::new(caption.label.clone()));
        let (items, most) = self.schema.with_value(|list| (list.items.clone().unwrap_or_default(), list.max_items));
        let items = StoredValue::new(*items);
        let blank = move || Shape::of(&items.read_value()).blank();
        let item = move |index: usize| {
            let on_remove = Some(Callback::new(move |()| {
                focus::soon(field.id());
                field.remove_item(index);
            }));
            let item = self.below(field.index(index).entry(blank()), &self.name.read_value(), items.get_value());
            let caption = hints::caption(format!("{} {}", label.get_value(), index + 1), &items.read_value());
            view! { <div class="col-span-full">{item.view(Caption { label_hidden: true, on_remove, ..caption })}</div> }
                .into_any()
        };
        let add = move |()| {
            let added = field.index(field.count());
            added.set(blank());
            focus::soon(added.id());
        };
        let is_full = Signal::derive(move || {
            most.filter(|most| field.count() >= *most).map(|most| format!("The class takes at most {most}."))
        });
        let actions = self.empty_action(&caption, false);
        view! {
            <FieldGroup field caption actions=|| actions>
                {repeat(move || field.count(), item)}
                <div class="add-entry">
                    <Button variant=Variant::Ghost icon=Glyph::PLUS disabled=is_full on_click=add>
                        {format!("Add to {}", label.get_value())}
                    </Button>
                </div>
            </FieldGroup>
        }
        .into_any()
    }

    pub(super) fn map(self, caption: Caption) -> AnyView {
        let field = self.field;
        let values: Schema = *self.schema.read_value().additional_properties.clone().unwrap_or_default();
        let blank = Shape::of(&values).blank();
        let value_view = Arc::new(move |field: Field, row: Caption| {
            let Caption { label, label_hidden, on_remove, .. } = row;
            let caption = Caption { label_hidden, on_remove, ..hints::caption(label, &values) };
            self.below(field, &field.last_key(), values.clone()).view(caption)
        });
        let (title, actions) = (caption.label.clone(), self.empty_action(&caption, false));
        view! {
            <FieldGroup field caption actions=|| actions>
                {map_entries(field, title.clone(), blank.clone(), value_view.clone())}
            </FieldGroup>
        }
        .into_any()
    }

    /// Tells `{}` or `[]` from nothing at all: an object's nested defaults apply only if the object is sent.
    fn empty_action(self, caption: &Caption, has_defaults: bool) -> AnyView {
        let (field, label) = (self.field, caption.label.clone());
        let verb = if has_defaults { "Use defaults" } else { "Send empty" };
        let send = move |()| {
            field.set(self.blank());
            focus::soon(field.id());
        };
        // Where the object itself defaults to `{}`, sending it changes nothing.
        let is_default = self.schema.read_value().default == Some(document::read(&self.blank()).0);
        let prominent = has_defaults || caption.required;
        let defaults_lie_idle = has_defaults && self.schema.read_value().default.is_none();
        let button = move || {
            let label = format!("{verb} for {label}");
            view! {
                {defaults_lie_idle.then(|| view! { <Badge>"Not sent"</Badge> })}
                <span class=(!prominent).then_some("on-demand")>
                    <Button variant=Variant::Ghost label on_click=send>{verb}</Button>
                </span>
            }
            .into_any()
        };
        let is_empty = move || {
            !field.is_entry() && field.with(|value: Option<&Value>| value.is_some_and(|value| *value == self.blank()))
        };
        let badge =
            move || view! { <Badge>{if has_defaults { "Using defaults" } else { "Sent empty" }}</Badge> }.into_any();
        (when(move || !is_default && !field.is_set(), button), when(is_empty, badge)).into_any()
    }
}
