//! Cuts a stream of JSON into objects as it arrives, so that a list of any length is read in the memory of one item.

use super::MAX_OBJECT_BYTES;

#[derive(Debug, PartialEq)]
pub struct TooLarge;

pub struct Splitter {
    /// The nesting at which the wanted objects open.
    item_depth: usize,
    depth: usize,
    in_string: bool,
    escaped: bool,
    /// The innermost container around the wanted objects is an array, or there is none.
    in_sequence: bool,
    in_item: bool,
    /// The start of an item that an earlier chunk left unfinished.
    partial: Vec<u8>,
    envelope: Vec<u8>,
}

impl Splitter {
    /// For `{"items": [{…}, {…}], "metadata": {…}}`, whatever the order of its keys.
    pub fn for_list() -> Self {
        Self::at_depth(2)
    }

    /// For `{…}\n{…}\n`.
    pub fn for_watch() -> Self {
        Self::at_depth(0)
    }

    fn at_depth(item_depth: usize) -> Self {
        let (partial, envelope) = Default::default();
        let in_sequence = item_depth == 0;
        Self { item_depth, depth: 0, in_string: false, escaped: false, in_sequence, in_item: false, partial, envelope }
    }

    pub fn feed(&mut self, chunk: &[u8], mut on_item: impl FnMut(&[u8])) -> Result<(), TooLarge> {
        // Bytes from `start` on have been neither handed out nor saved.
        let (mut start, mut position) = (0, 0);
        while position < chunk.len() {
            if self.in_string {
                position = self.skip_string(chunk, position);
                continue;
            }
            match chunk[position] {
                b'"' => self.in_string = true,
                opener @ (b'{' | b'[') => {
                    if self.depth == self.item_depth && self.in_sequence && opener == b'{' {
                        self.save_outside(&chunk[start..position]);
                        (start, self.in_item) = (position, true);
                    }
                    self.depth += 1;
                    if self.depth == self.item_depth {
                        self.in_sequence = opener == b'[';
                    }
                }
                b'}' | b']' => {
                    self.depth = self.depth.saturating_sub(1);
                    if self.in_item && self.depth == self.item_depth {
                        self.finish_item(&chunk[start..=position], &mut on_item);
                        start = position + 1;
                    }
                }
                _ => {}
            }
            position += 1;
        }
        match self.in_item {
            true => self.partial.extend_from_slice(&chunk[start..]),
            false => self.save_outside(&chunk[start..]),
        }
        if self.partial.len().max(self.envelope.len()) > MAX_OBJECT_BYTES { Err(TooLarge) } else { Ok(()) }
    }

    /// A list with `0` in place of each item. It parses only if the list was whole.
    pub fn envelope(&self) -> &[u8] {
        &self.envelope
    }

    fn skip_string(&mut self, chunk: &[u8], position: usize) -> usize {
        if std::mem::take(&mut self.escaped) {
            return position + 1;
        }
        let Some(offset) = memchr::memchr2(b'"', b'\\', &chunk[position..]) else { return chunk.len() };
        self.escaped = chunk[position + offset] == b'\\';
        self.in_string = self.escaped;
        position + offset + 1
    }

    fn finish_item(&mut self, end: &[u8], on_item: &mut impl FnMut(&[u8])) {
        if self.partial.is_empty() {
            on_item(end);
        } else {
            self.partial.extend_from_slice(end);
            on_item(&self.partial);
            self.partial.clear();
        }
        self.in_item = false;
        self.save_outside(b"0");
    }

    fn save_outside(&mut self, bytes: &[u8]) {
        if self.item_depth > 0 {
            self.envelope.extend_from_slice(bytes);
        }
    }
}

#[cfg(test)]
mod tests {
    use proptest::{prelude::*, test_runner::RngSeed};
    use serde_json::{Value, json};

    use super::*;
    use crate::facts::resource_version;

    fn objects() -> impl Strategy<Value = Vec<Value>> {
        let text = || r#"[\\"{}\[\],:é\na]{0,6}"#;
        let value = text().prop_map(Value::from).prop_recursive(4, 24, 4, move |inner| {
            prop_oneof![
                prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
                prop::collection::vec((text(), inner), 0..4).prop_map(Value::from_iter),
            ]
        });
        prop::collection::vec(value.prop_map(|value| json!({ "items": value })), 0..6)
    }

    fn split(splitter: &mut Splitter, text: &str, chunk_size: usize) -> Vec<Value> {
        let mut items = Vec::new();
        for chunk in text.as_bytes().chunks(chunk_size) {
            splitter.feed(chunk, |item| items.push(serde_json::from_slice(item).unwrap())).unwrap();
        }
        items
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn finds_every_item_wherever_the_chunks_end(items in objects(), chunk_size in 1..80usize) {
            let list = json!({ "a": { "b": { "c": 1 } }, "items": items, "metadata": { "resourceVersion": "7" } });
            let mut splitter = Splitter::for_list();
            prop_assert_eq!(&split(&mut splitter, &format!("{list:#}"), chunk_size), &items);
            prop_assert_eq!(resource_version(splitter.envelope()), Some("7".into()));

            let lines: String = items.iter().map(|item| format!("{item}\n")).collect();
            prop_assert_eq!(split(&mut Splitter::for_watch(), &lines, chunk_size), items);
        }
    }

    #[test]
    fn a_list_that_was_cut_short_has_no_version() {
        let mut splitter = Splitter::for_list();
        split(&mut splitter, r#"{"metadata":{"resourceVersion":"7"},"items":[{"a":1},{"a""#, 9);
        assert_eq!(resource_version(splitter.envelope()), None);
    }

    #[test]
    fn refuses_an_endless_item() {
        let mut splitter = Splitter::for_watch();
        splitter.feed(b"{\"", |_| {}).unwrap();
        assert_eq!(splitter.feed(&vec![b'a'; MAX_OBJECT_BYTES], |_| {}), Err(TooLarge));
    }
}
