//! The entries of a map, with keys that can be edited.

use std::sync::Arc;

use leptos::{ev, prelude::*};
use serde_json::Value;

use super::{Caption, Field, document, each, focus, repeat};
use crate::kit::{Button, Glyph, Variant};

type ValueView = Arc<dyn Fn(Field, Caption) -> AnyView + Send + Sync>;

/// `title` names the rows, as in "Labels 2 key". A new entry holds `blank`.
pub fn map_entries(map: Field, title: String, blank: Value, value_view: ValueView) -> AnyView {
    // JSON objects are sorted by key, and a row must not move while its key is typed.
    let order = RwSignal::new(Vec::<String>::new());
    let slots = Memo::new(move |_| {
        let keys = map.with(|map| map?.as_object().map(|map| Vec::from_iter(map.keys().cloned())));
        let (mut slots, order) = (keys.unwrap_or_default(), order.read());
        slots.retain(|slot| document::key_of(slot).is_some());
        slots.sort_by_key(|slot| order.iter().position(|known| known == slot).unwrap_or(usize::MAX));
        slots
    });
    let rows = Rows { map, order, slots, blank: StoredValue::new(blank) };
    let add_label = format!("Add to {title}");
    let row = move |index| rows.view(index, format!("{title} {}", index + 1), value_view.clone());
    view! {
        {repeat(move || slots.read().len(), row)}
        <div class="add-entry">
            <Button variant=Variant::Ghost icon=Glyph::PLUS on_click=move |()| rows.add()>{add_label}</Button>
        </div>
    }
    .into_any()
}

#[derive(Clone, Copy)]
struct Rows {
    map: Field,
    order: RwSignal<Vec<String>>,
    slots: Memo<Vec<String>>,
    blank: StoredValue<Value>,
}

impl Rows {
    fn key_id(self, index: usize) -> String {
        format!("{}-key-{index}", self.map.id())
    }

    fn add(self) {
        let mut slots = self.slots.get();
        let slot = self.map.with(|map| document::spare_slot(map, ""));
        self.map.key(&slot).set(self.blank.get_value());
        focus::soon(self.key_id(slots.len()));
        slots.push(slot);
        self.order.set(slots);
    }

    /// Rewrites the whole map, since a key that was taken may have become free.
    fn rewrite(self, edit: impl FnOnce(&mut Vec<(String, Value)>)) {
        let Some(Value::Object(mut map)) = self.map.get() else { return };
        let take = |slot: &String| Some((document::key_of(slot)?.to_owned(), map.remove(slot)?));
        let mut entries: Vec<_> = self.slots.get().iter().filter_map(take).collect();
        edit(&mut entries);
        let (mut map, mut order) = (Value::Object(map), Vec::new());
        for (key, value) in entries {
            let is_free = !key.is_empty() && map.get(&key).is_none();
            let slot = if is_free { key } else { document::spare_slot(Some(&map), &key) };
            map[&slot] = value;
            order.push(slot);
        }
        self.map.put((!order.is_empty()).then_some(map));
        self.order.set(order);
    }

    fn view(self, index: usize, noun: String, value_view: ValueView) -> AnyView {
        let slot = Memo::new(move |_| self.slots.read().get(index).cloned());
        let key = move || slot.get().and_then(|slot| document::key_of(&slot).map(str::to_owned)).unwrap_or_default();
        let entry = Memo::new(move |_| slot.get().map(|slot| self.map.key(&slot)).map(|it| (it.name(), it.id())));
        let is_invalid = move || {
            let (name, _) = entry.get()?;
            let errors = self.map.form.errors.read();
            errors.iter().any(|error| error.field == name && error.message.contains("key")).then_some("true")
        };
        let rename = move |event: ev::Event| self.rewrite(|entries| entries[index].0 = event_target_value(&event));
        let on_remove = Some(Callback::new(move |()| {
            focus::soon(self.map.id());
            self.rewrite(|entries| _ = entries.remove(index));
        }));
        let caption = Caption { label_hidden: true, on_remove, ..Caption::new(format!("{noun} value")) };
        let value = move |slot: String| value_view(self.map.key(&slot).entry(self.blank.get_value()), caption.clone());
        view! {
            <div class="map-entry">
                <input
                    class="input"
                    id=self.key_id(index)
                    placeholder="Key"
                    autocomplete="off"
                    autocapitalize="none"
                    spellcheck="false"
                    aria-label=format!("{noun} key")
                    aria-invalid=is_invalid
                    aria-describedby=move || entry.get().map(|(_, id)| format!("{id}-error"))
                    prop:value=key
                    on:input=rename
                />
                {each(move || slot.get().into_iter().collect(), value)}
            </div>
        }
        .into_any()
    }
}
