//! From a method and a URL to an answer: find the operation, read its input, pass the gate, act, audit.

use std::sync::Arc;

use model::{
    FieldError, Problem,
    operation::{self, Answer, Audit, DECLARATIONS, Declaration, Method, Operation},
};
use serde::de::DeserializeOwned;
use serde_json::value::{RawValue, to_raw_value};

use crate::{
    Context, Interface, Service,
    audit::{Entry, Outcome},
    gate::{Admission, Gate, Refusal, Request},
};

pub struct Reply {
    pub declaration: &'static Declaration,
    pub json: Box<RawValue>,
    pub etag: Option<String>,
}

/// An operation's output, with the version of what it describes where a later write can depend on that.
pub(crate) struct Output<T> {
    pub value: T,
    pub etag: Option<String>,
}

impl<T> From<T> for Output<T> {
    fn from(value: T) -> Self {
        Self { value, etag: None }
    }
}

impl<T> Output<T> {
    pub fn tagged(etag: impl FnOnce(&T) -> &String, value: T) -> Self {
        Self { etag: Some(etag(&value).clone()), value }
    }
}

pub(crate) type Performed<O> = Result<Output<<O as Operation>::Output>, Problem>;

/// What an operation does once the gate has let its caller through.
pub(crate) trait Perform: Operation<Target: Gate> {
    fn perform(
        self,
        body: Self::Body,
        handle: <Self::Target as Gate>::Handle,
    ) -> impl Future<Output = Performed<Self>> + Send;
}

impl Service {
    /// `url` is the path and query below the console's sub-path.
    pub async fn dispatch(
        self: &Arc<Self>,
        context: &Context,
        method: &str,
        url: &str,
        body: &[u8],
    ) -> Result<Reply, Problem> {
        let (declaration, parameters) = route(method, url)?;
        let is_request = matches!(context.interface, Interface::Rest | Interface::PageRequest);
        if !is_request && declaration.method == Method::Get && !declaration.is_live() {
            return Err(Problem::new(
                400,
                format!("{} answers only when asked, so it cannot be watched.", declaration.path),
            ));
        }
        macro_rules! run_by_name {
            ($($name:ident)*) => {
                match declaration.name {
                    $(stringify!($name) => Box::pin(self.run::<operation::$name>(context, &parameters, body)).await,)*
                    _ => Err(no_such_route()),
                }
            };
        }
        model::for_each_operation!(run_by_name)
    }

    /// A read, in the form that pages and streams carry.
    pub async fn answer(self: &Arc<Self>, context: &Context, url: &str) -> Answer {
        match self.dispatch(context, Method::Get.name(), url, &[]).await {
            Ok(reply) => Answer::Data(reply.json.into()),
            Err(problem) => Answer::Problem(problem),
        }
    }

    async fn run<O: Perform>(
        self: &Arc<Self>,
        context: &Context,
        parameters: &str,
        body: &[u8],
    ) -> Result<Reply, Problem> {
        let declaration = const { &O::DECLARATION };
        if context.caller.is_none() && !O::Target::PUBLIC {
            // An expired cookie on a read is everyday life. A bad token, or a write, is worth knowing of.
            if context.visit.bearer.is_some() || declaration.audit == Audit::Always {
                self.audit_once(
                    Entry { context, actor: None, operation: declaration, resource: None },
                    Outcome::Denied,
                )
                .await?;
            }
            return Err(Problem::signed_out());
        }
        let input = read_parameters::<O>(parameters).and_then(|operation| Ok((operation, read_body::<O::Body>(body)?)));
        let actor = context.caller.as_ref().map(|caller| caller.viewer.username.as_str());
        let entry = |resource| Entry { context, actor, operation: declaration, resource };
        let request = Request { service: self, context, action: declaration.action };

        // Whatever the input, so that nobody corrects a request which cannot succeed.
        if let Some(problem) = self.licensing.refusal(declaration, context) {
            let resource = input.ok().and_then(|(operation, body)| match operation.target(&body).admit(&request) {
                Ok(admission) => admission.resource,
                Err(refusal) => refusal.audit.map(|(_, resource)| resource),
            });
            self.audit_refusal(Entry { resource: resource.as_deref(), ..entry(None) }, Outcome::Denied).await?;
            return Err(problem);
        }

        let (operation, body) = input?;
        let admitted = operation.target(&body).admit(&request);
        let Admission { handle, resource } = match admitted {
            Ok(admission) => admission,
            Err(Refusal { problem, audit }) => {
                if let Some((outcome, resource)) = audit {
                    self.audit_refusal(Entry { resource: Some(&resource), ..entry(None) }, outcome).await?;
                }
                return Err(problem);
            }
        };

        // Recorded first, so that nothing is done which the log does not show.
        let row = match declaration.audit == Audit::Always && !O::Target::PUBLIC {
            true => Some(self.audit(entry(resource.as_deref()), Outcome::Started).await?),
            false => None,
        };
        let performed = operation.perform(body, handle).await;
        if let Some(row) = row {
            let outcome = match &performed {
                Ok(_) => Outcome::Succeeded,
                Err(Problem { status: 403, .. }) => Outcome::Denied,
                Err(_) => Outcome::Failed,
            };
            self.conclude_audit(&row, outcome).await;
        }
        let Output { value, etag } = performed?;
        let json = to_raw_value(&value).map_err(|_| Problem::new(500, "The answer cannot be written as JSON."))?;
        Ok(Reply { declaration, json, etag })
    }
}

pub(crate) fn route(method: &str, url: &str) -> Result<(&'static Declaration, String), Problem> {
    let mut other_methods = Vec::new();
    for declaration in DECLARATIONS {
        match declaration.parameters(url) {
            Some(parameters) if declaration.method.name() == method => return Ok((declaration, parameters)),
            Some(_) => other_methods.push(declaration.method.name()),
            None => {}
        }
    }
    match other_methods.is_empty() {
        true => Err(no_such_route()),
        false => Err(Problem::new(405, format!("This route takes {}.", other_methods.join(" or ")))),
    }
}

fn no_such_route() -> Problem {
    Problem::new(404, "There is no such route.")
}

fn read_parameters<O: DeserializeOwned>(parameters: &str) -> Result<O, Problem> {
    let pairs = serde_urlencoded::Deserializer::new(form_urlencoded::parse(parameters.as_bytes()));
    serde_path_to_error::deserialize(pairs).map_err(|error| match field_of(&error) {
        // Only numbers can be misspelt: every other parameter is text.
        field if !field.is_empty() => Problem::bad_parameter(&field, "Give a whole number, 0 or more."),
        _ => Problem::new(400, format!("The query cannot be read: {}.", error.inner())),
    })
}

fn read_body<B: DeserializeOwned>(body: &[u8]) -> Result<B, Problem> {
    let takes_no_body = size_of::<B>() == 0;
    let (text, _, malformed) = encoding_rs::UTF_8.decode(if takes_no_body { b"null" } else { body });
    if malformed {
        return Err(Problem::new(400, "The body is not text in UTF-8 or UTF-16."));
    }
    let not_json = |error: &serde_json::Error| Problem::new(400, format!("The body is not valid JSON: {error}."));
    let mut json = serde_json::Deserializer::from_str(&text);
    let body = serde_path_to_error::deserialize(&mut json).map_err(|error| match error.inner().is_data() {
        true => Problem::invalid(vec![FieldError::new(field_of(&error), without_value(error.inner()))]),
        false => not_json(error.inner()),
    })?;
    json.end().map_err(|error| not_json(&error))?;
    Ok(body)
}

fn field_of<E>(error: &serde_path_to_error::Error<E>) -> String {
    error.path().to_string().trim_start_matches('.').to_owned()
}

/// Serde quotes a value of the wrong type, which may be a password.
fn without_value(error: &serde_json::Error) -> String {
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(message.as_str(), |(message, _)| message);
    match message.rsplit_once(", expected ") {
        Some((fault, expected)) if fault.starts_with("unknown field") => {
            format!("There is no such field. Use {expected}.")
        }
        Some((_, "i32" | "i64")) => "This must be a whole number of ordinary size.".into(),
        Some((_, expected)) if expected.starts_with("struct") || expected == "a map" => {
            "This must be an object.".into()
        }
        Some((_, "a sequence")) => "This must be a list.".into(),
        Some((_, expected)) => format!("This must be {expected}."),
        None => format!("{message}."),
    }
}
