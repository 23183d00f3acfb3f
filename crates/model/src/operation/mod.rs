//! The operation table. Each operation is declared once, here; its REST route, its place in pages and streams,
//! its line in the reference and its refusal test all follow from the declaration.

mod declaration;
mod stream;
mod table;
pub mod target;

pub use declaration::{Audit, Declaration, Method, Operation};
pub use stream::{Answer, MAX_WATCHES, STREAM_PATH, Update};
pub use table::*;
