//! A read that is there when the server renders, and stays current in the browser.

use std::sync::Arc;

use leptos::prelude::*;
use model::{
    Problem,
    operation::{Answer, Operation},
};

use super::{
    Backend, call,
    watches::{self, Slot},
};

/// The latest answer to an operation. While new parameters load, it keeps the answer to the old ones.
pub struct Live<T: Send + Sync + 'static> {
    url: Memo<Option<String>>,
    slot: Slot,
    result: Memo<Option<Result<Arc<T>, Problem>>>,
}

impl<T: Send + Sync> Clone for Live<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T: Send + Sync> Copy for Live<T> {}

impl<T: Send + Sync> Live<T> {
    /// None before the first answer, and after a refusal.
    pub fn data(&self) -> Option<Arc<T>> {
        self.result.with(|result| result.as_ref()?.as_ref().ok().cloned())
    }

    pub fn problem(&self) -> Option<Problem> {
        self.result.with(|result| result.as_ref()?.as_ref().err().cloned())
    }

    /// Whether the answer to the current parameters is still to come.
    pub fn pending(&self) -> bool {
        self.url.with(|url| self.slot.with(|slot| slot.as_ref().map(|(answered, _)| answered) != url.as_ref()))
    }
}

/// Follows a `live` operation, whose parameters may read signals.
pub fn use_live<O: Operation<Body = ()>>(operation: impl Fn() -> O + Send + Sync + 'static) -> Live<O::Output> {
    use_live_when(move || Some(operation()))
}

/// Like [`use_live`], with no answer while there is nothing to ask.
pub fn use_live_when<O: Operation<Body = ()>>(
    operation: impl Fn() -> Option<O> + Send + Sync + 'static,
) -> Live<O::Output> {
    const { assert!(O::DECLARATION.is_live(), "this operation cannot be watched: use `call`") };
    let url = Memo::new(move |_| operation().map(|operation| operation.url()));
    let slot = follow(url);
    let decode = move |_: Option<&_>| slot.with(|slot| Some(call::decode(&slot.as_ref()?.1).map(Arc::new)));
    // The slot is only written when its answer differs.
    Live { url, slot, result: Memo::new_with_compare(decode, |_, _| true) }
}

/// The answer that the page was rendered with. It is not followed, so it suits a page that can have no stream.
pub fn use_rendered<O: Operation<Body = ()>>(operation: &O) -> Option<O::Output> {
    call::decode(&at_hand(&operation.url())?).ok()
}

fn at_hand(url: &str) -> Option<Answer> {
    match use_context::<Backend>() {
        Some(backend) => Some((backend.read)(url)),
        None => watches::known(url),
    }
}

fn follow(url: Memo<Option<String>>) -> Slot {
    let first = |url: String| at_hand(&url).map(|answer| (url, answer));
    let slot = RwSignal::new(url.get_untracked().and_then(first));
    Effect::new(move || match url.get() {
        Some(url) => {
            watches::join(url.clone(), slot);
            on_cleanup(move || watches::leave(&url, slot));
        }
        None => slot.set(None),
    });
    slot
}
