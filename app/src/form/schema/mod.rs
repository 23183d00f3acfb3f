//! Fields generated from the schema of a ClusterClass variable, to any depth.

mod containers;
mod hints;
mod layout;
mod scalar;

use leptos::prelude::*;
use model::{Schema, SchemaType, redact};
use serde_json::Value;

pub use hints::{annotation, humanize, quote};
pub use layout::{Scope, drop_hidden, variables_schema};

use super::{Caption, Field, document};

/// A value in the form, with its schema.
#[derive(Clone, Copy)]
pub struct Node {
    pub field: Field,
    schema: StoredValue<Schema>,
    /// Its name in its parent, or the name of the list or map that it is an entry of.
    name: StoredValue<String>,
    /// The class's variables, which `toggled-by` can name from any depth.
    variables: (Field, StoredValue<Schema>),
    depth: usize,
    secret: bool,
}

enum Shape {
    Scalar,
    Object,
    List,
    Map,
}

impl Node {
    /// `schema` comes from [`variables_schema`].
    pub fn variables(field: Field, schema: Schema) -> Self {
        let schema = StoredValue::new(schema);
        Self { field, schema, name: StoredValue::default(), variables: (field, schema), depth: 0, secret: false }
    }

    /// The same schema for another value, such as a group's overrides.
    pub fn at(self, field: Field) -> Self {
        Self { field, ..self }
    }

    pub fn property(self, name: &str) -> Option<Self> {
        let schema = self.schema.read_value().properties.get(name)?.clone();
        Some(self.below(self.field.key(name), name, schema))
    }

    pub fn property_names(self) -> Vec<String> {
        self.schema.read_value().properties.keys().cloned().collect()
    }

    fn below(self, field: Field, name: &str, schema: Schema) -> Self {
        let inherits = self.secret && !matches!(name, "name" | "namespace" | "kind");
        let secret = inherits || redact::is_secret(name, Some(&schema));
        let (name, schema) = (StoredValue::new(name.to_owned()), StoredValue::new(schema));
        Self { field, schema, name, depth: self.depth + 1, secret, ..self }
    }

    pub fn label(self) -> String {
        hints::label(&self.name.read_value(), &self.schema.read_value())
    }

    pub fn caption(self) -> Caption {
        let (label, name) = (self.label(), self.name.get_value());
        let code = (self.depth == 1 && !label.eq_ignore_ascii_case(&name)).then_some(name);
        Caption { code, resettable: !self.field.is_entry(), ..hints::caption(label, &self.schema.read_value()) }
    }

    pub fn requires(self, property: &str) -> bool {
        layout::must_be_set(&self.schema.read_value(), property)
    }

    /// Whether `toggled-by` lets a property be shown. An override follows the cluster's own toggles.
    pub fn shows(self, property: &str) -> bool {
        let (own, all) = (self.schema.read_value(), self.variables.1.read_value());
        self.variables.0.with(|value| {
            let variables = Scope { schema: &all, value };
            match self.depth {
                0 => variables.shows(property, variables),
                _ => self.field.with(|value| Scope { schema: &own, value }.shows(property, variables)),
            }
        })
    }

    /// The control, or group of controls, for this value.
    pub fn view(self, caption: Caption) -> AnyView {
        let shape = Shape::of(&self.schema.read_value());
        match shape {
            Shape::Scalar => self.scalar(caption),
            Shape::Object => self.object(caption),
            Shape::List => self.list(caption),
            Shape::Map => self.map(caption),
        }
    }

    /// What an entry of this schema holds before it is filled in.
    pub fn blank(self) -> Value {
        Shape::of(&self.schema.read_value()).blank()
    }
}

impl Shape {
    fn of(schema: &Schema) -> Self {
        match schema.kind {
            _ if !schema.choices.is_empty() => Self::Scalar,
            _ if !schema.properties.is_empty() => Self::Object,
            _ if schema.additional_properties.is_some() => Self::Map,
            _ if schema.items.is_some() => Self::List,
            _ if schema.free_form => Self::Scalar,
            Some(SchemaType::Object) => Self::Object,
            Some(SchemaType::Array) => Self::List,
            _ => Self::Scalar,
        }
    }

    fn blank(self) -> Value {
        match self {
            Self::Scalar => document::unfilled(),
            Self::Object | Self::Map => document::kept_object(),
            Self::List => Value::Array(Vec::new()),
        }
    }
}
