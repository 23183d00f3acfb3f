//! What an operation declares, and how its parameters map to and from a URL.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use serde::{Serialize, de::DeserializeOwned};

use crate::access::Action;

const SEGMENT: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.');

/// The implementing type holds the parameters, which travel in the path and the query.
pub trait Operation: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// `()` where there is none.
    type Body: Serialize + DeserializeOwned + Send + Sync + 'static;
    type Output: Serialize + DeserializeOwned + Send + Sync + 'static;
    /// One of the types in [`super::target`].
    type Target;
    const DECLARATION: Declaration;

    fn target(&self, body: &Self::Body) -> Self::Target;

    /// Path and query, below the console's sub-path.
    fn url(&self) -> String {
        Self::DECLARATION.url(&serde_urlencoded::to_string(self).unwrap_or_default())
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Get,
    Post,
    Put,
    Delete,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::Get => "GET",
            Self::Post => "POST",
            Self::Put => "PUT",
            Self::Delete => "DELETE",
        }
    }
}

/// What an operation has to wait for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Source {
    Memory,
    /// A stream asks again only when a record or a session changes, and every 10 to 15 seconds.
    Database,
    /// It writes, asks a supervisor or hands out a file, so no page is rendered with it and no stream watches it.
    OnRequest,
}

/// The output of an operation that is declared with `downloads`. Over REST it is the file itself.
#[derive(Serialize, serde::Deserialize)]
pub struct Download {
    pub file_name: String,
    pub content: String,
}

/// Which calls leave an audit row.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audit {
    Refusals,
    Always,
}

#[derive(Clone, Copy, Debug)]
pub struct Declaration {
    pub name: &'static str,
    pub summary: &'static str,
    pub method: Method,
    /// `{name}` stands for the parameter of that name.
    pub path: &'static str,
    /// The status of a success.
    pub status: u16,
    /// None for an operation on the caller alone.
    pub action: Option<Action>,
    pub audit: Audit,
    pub source: Source,
    /// The media type of its [`Download`].
    pub download: Option<&'static str>,
    /// It works while the licence makes Capstan read-only.
    pub while_read_only: bool,
    /// The name under which it may be offered as an MCP tool.
    pub tool: Option<&'static str>,
}

impl Declaration {
    /// A read from memory.
    pub(super) const fn get(path: &'static str) -> Self {
        Self {
            name: "",
            summary: "",
            method: Method::Get,
            path,
            status: 200,
            action: None,
            audit: Audit::Refusals,
            source: Source::Memory,
            download: None,
            while_read_only: true,
            tool: None,
        }
    }

    pub(super) const fn post(path: &'static str) -> Self {
        Self {
            method: Method::Post,
            audit: Audit::Always,
            source: Source::OnRequest,
            while_read_only: false,
            ..Self::get(path)
        }
    }

    pub(super) const fn put(path: &'static str) -> Self {
        Self { method: Method::Put, ..Self::post(path) }
    }

    pub(super) const fn delete(path: &'static str) -> Self {
        Self { method: Method::Delete, ..Self::post(path) }
    }

    pub(super) const fn reads_database(self) -> Self {
        Self { source: Source::Database, ..self }
    }

    /// Each download is audited, since what leaves as a file is out of Capstan's hands.
    pub const fn downloads(self, media_type: &'static str) -> Self {
        Self { download: Some(media_type), audit: Audit::Always, source: Source::OnRequest, ..self }
    }

    pub(super) const fn even_while_read_only(self) -> Self {
        Self { while_read_only: true, ..self }
    }

    /// A page can be rendered with it, and a stream can watch it.
    pub const fn is_live(&self) -> bool {
        !matches!(self.source, Source::OnRequest)
    }

    pub(super) const fn needs(self, action: Action) -> Self {
        Self { action: Some(action), ..self }
    }

    pub(super) const fn answers(self, status: u16) -> Self {
        Self { status, ..self }
    }

    pub(super) const fn asks_supervisor(self) -> Self {
        Self { source: Source::OnRequest, ..self }
    }

    pub(super) const fn changes_nothing(self) -> Self {
        Self { audit: Audit::Refusals, while_read_only: true, ..self }
    }

    pub(super) const fn tool(self, name: &'static str) -> Self {
        Self { tool: Some(name), ..self }
    }

    /// Encodes a name for use as one segment of a path.
    pub fn segment(name: &str) -> String {
        utf8_percent_encode(name, SEGMENT).to_string()
    }

    fn url(&self, parameters: &str) -> String {
        let mut path = self.path.to_owned();
        let mut query = form_urlencoded::Serializer::new(String::new());
        for (name, value) in form_urlencoded::parse(parameters.as_bytes()) {
            let placeholder = format!("{{{name}}}");
            if self.path.contains(&placeholder) {
                path = path.replace(&placeholder, &Self::segment(&value));
            } else if !value.is_empty() {
                query.append_pair(&name, &value);
            }
        }
        match query.finish() {
            query if query.is_empty() => path,
            query => format!("{path}?{query}"),
        }
    }

    /// The parameters of a URL on this route, as one query string. An empty value counts as absent.
    pub fn parameters(&self, url: &str) -> Option<String> {
        let (path, query) = url.split_once('?').unwrap_or((url, ""));
        if path.split('/').count() != self.path.split('/').count() {
            return None;
        }
        let mut parameters = form_urlencoded::Serializer::new(String::new());
        for (expected, segment) in self.path.split('/').zip(path.split('/')) {
            match expected.strip_prefix('{').and_then(|name| name.strip_suffix('}')) {
                Some(name) => _ = parameters.append_pair(name, &percent_decode_str(segment).decode_utf8_lossy()),
                None if expected == segment => {}
                None => return None,
            }
        }
        let in_path = |name: &str| self.path.contains(&format!("{{{name}}}"));
        let from_query = form_urlencoded::parse(query.as_bytes());
        parameters.extend_pairs(from_query.filter(|(name, value)| !value.is_empty() && !in_path(name)));
        Some(parameters.finish())
    }
}
