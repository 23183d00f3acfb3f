//! Variables that have another value for the control plane or for one group.

use leptos::prelude::*;
use serde_json::Value;

use crate::{
    form::{Binding, Caption, Field, FieldGroup, SelectField, each, focus, schema::Node},
    kit::{Button, Glyph},
};

/// `names` are the variables that can be overridden.
pub fn overrides(field: Field, variables: Node, names: Vec<String>) -> AnyView {
    if names.is_empty() {
        return ().into_any();
    }
    let (node, names) = (variables.at(field), StoredValue::new(names));
    let names_where = move |is_set: bool| -> Vec<String> {
        let is_overridden = |name: &str| field.with(|set| set.is_some_and(|set| set.get(name).is_some()));
        names.get_value().into_iter().filter(|name| is_overridden(name) == is_set && node.shows(name)).collect()
    };
    let labels: Vec<_> =
        names.read_value().iter().filter_map(|name| Some((name.clone(), node.property(name)?.label()))).collect();
    let options = Memo::new(move |_| {
        let free = names_where(false);
        let offered = labels.iter().filter(|(name, _)| free.contains(name));
        offered.map(|(name, label)| (Value::from(name.as_str()), label.clone())).collect::<Vec<_>>()
    });

    // The group's VM size is an override too, with fields of its own, so this group stands beside `field`.
    let (group, picked) = (field.aside("overrides"), RwSignal::new(None::<Value>));
    let members: Vec<Field> = names.read_value().iter().map(|name| field.key(name)).collect();
    let has_errors = Signal::derive(move || members.iter().any(|member| member.has_errors_within()));
    let add = move |()| {
        if let Some(variable) = picked.get().and_then(|name| node.property(name.as_str()?)) {
            variable.field.set(variable.blank());
            picked.set(None);
            focus::soon(variable.field.id());
        }
    };
    let entry = move |name: String| {
        let Some(variable) = node.property(&name) else { return ().into_any() };
        let variable = variable.at(variable.field.entry(variable.blank()));
        let on_remove = Some(Callback::new(move |()| {
            focus::soon(group.id());
            variable.field.remove();
        }));
        variable.view(Caption { on_remove, ..variable.caption() })
    };
    let nothing_picked = Signal::derive(move || picked.read().is_none().then(|| "Choose a variable first.".to_owned()));
    let caption = Caption::new("Variable overrides").hint("Each replaces the cluster's value for these machines.");
    view! {
        <FieldGroup field=group caption open=Some(!names_where(true).is_empty()) has_errors>
            {each(move || names_where(true), entry)}
            <div class="col-span-full flex items-end gap-2">
                <div class="min-w-0 flex-1 sm:max-w-xs">
                    <SelectField
                        field=field.aside("variable")
                        caption=Caption::new("Variable to override")
                        options
                        binding=Binding::new(move || picked.get(), move |name| picked.set(name))
                    />
                </div>
                <Button icon=Glyph::PLUS disabled=nothing_picked on_click=add>"Override"</Button>
            </div>
        </FieldGroup>
    }
    .into_any()
}
