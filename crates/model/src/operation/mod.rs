//! Operations. Each is declared once, in its area's file, and named in `table`; its REST route, its place in pages
//! and streams, its line in the reference and its refusal test all follow from the declaration.

/// Each entry reads `Name { parameters } (Body) -> Output = declaration, on Target = how to find it;`.
macro_rules! operations {
    ($(
        #[doc = $summary:literal]
        $name:ident { $($field:ident: $kind:ty),* $(,)? } ($body:ty) -> $output:ty
            = $declaration:expr, on $target:ty = $locate:expr;
    )*) => {$(
        #[doc = $summary]
        #[derive(Clone, Debug, Default, PartialEq, serde::Serialize, serde::Deserialize)]
        pub struct $name { $(pub $field: $kind),* }

        impl super::Operation for $name {
            type Body = $body;
            type Output = $output;
            type Target = $target;
            const DECLARATION: Declaration =
                Declaration { name: stringify!($name), summary: $summary.trim_ascii(), ..$declaration };

            fn target(&self, body: &$body) -> $target {
                let locate: fn(&Self, &$body) -> $target = $locate;
                locate(self, body)
            }
        }
    )*};
}

mod account;
mod audit;
mod declaration;
mod fleet;
mod iam;
mod kubeconfigs;
mod license;
mod projects;
mod sign_on;
mod stream;
mod table;
pub mod target;

pub use account::*;
pub use audit::*;
pub use declaration::{Audit, Declaration, Download, Method, Operation, Source};
pub use fleet::*;
pub use iam::*;
pub use kubeconfigs::*;
pub use license::*;
pub use projects::*;
pub use sign_on::*;
pub use stream::{Answer, MAX_WATCHES, STREAM_PATH, Update};
pub use table::DECLARATIONS;
