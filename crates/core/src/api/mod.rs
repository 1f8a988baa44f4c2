//! The one API. `calls.rs` lists every call; the port, the command line and the TypeScript types all come from that.

mod calls;
mod typescript;

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use futures_util::FutureExt;
use futures_util::future::BoxFuture;
use privet_model::Redacted;
use privet_model::message::aside;
use privet_profile::{Error, Result, blocking};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use ts_rs::TS;

pub use typescript::typescript;
use typescript::{Declarations, Signature};

use crate::Privet;
use crate::access::{Access, Caller};

/// The input of a call that needs none.
#[derive(Debug, Default, Clone, Copy, Serialize, Deserialize, TS)]
pub struct Nothing {}

/// The input of a call that can show private things, and does so only when asked.
#[derive(Debug, Default, Clone, Copy, Serialize, Deserialize, TS)]
pub struct Showing {
    #[serde(default)]
    pub show_private: bool,
}

#[derive(Clone)]
pub struct Context {
    pub privet: Arc<Privet>,
    pub caller: Caller,
}

type Handler = Box<dyn Fn(Context, &[u8]) -> Result<BoxFuture<'static, Result<Vec<u8>>>> + Send + Sync>;

struct Call {
    name: &'static str,
    access: Access,
    handler: Handler,
    signature: fn(&mut Declarations) -> Signature,
}

impl Call {
    /// The handler may block.
    fn new<I, O>(name: &'static str, access: Access, handler: fn(&Privet, I) -> Result<O>) -> Self
    where
        I: DeserializeOwned + TS + Send + 'static,
        O: Serialize + TS + 'static,
    {
        Self::waiting(name, access, move |context, input| async move { blocking(|| handler(&context.privet, input)) })
    }

    /// As [`Call::new`], for a handler that needs to know who is calling.
    fn by_caller<I, O>(name: &'static str, access: Access, handler: fn(&Privet, &Caller, I) -> Result<O>) -> Self
    where
        I: DeserializeOwned + TS + Send + 'static,
        O: Serialize + TS + 'static,
    {
        Self::waiting(name, access, move |Context { privet, caller }, input| async move {
            blocking(|| handler(&privet, &caller, input))
        })
    }

    /// The handler is async, and wraps what blocks in [`blocking`].
    fn waiting<I, O, F>(
        name: &'static str,
        access: Access,
        handler: impl Fn(Context, I) -> F + Send + Sync + 'static,
    ) -> Self
    where
        I: DeserializeOwned + TS + 'static,
        O: Serialize + TS + 'static,
        F: Future<Output = Result<O>> + Send + 'static,
    {
        let handler: Handler = Box::new(move |context, json| {
            let input = serde_json::from_slice(json).map_err(|error| refusal_of_input(name, &error))?;
            Ok(handler(context, input).map(|output| serde_json::to_vec(&output?).map_err(Error::failed)).boxed())
        });
        Self { name, access, handler, signature: Signature::of::<I, O> }
    }
}

/// Most often a site or an address that the user typed, which says itself what is wrong.
fn refusal_of_input(name: &str, error: &serde_json::Error) -> Error {
    let (whole, place) = (error.to_string(), format!(" at line {} column {}", error.line(), error.column()));
    Error::invalid(format!("{}{}", whole.trim_end_matches(&place), aside(format!("{name}{place}"))))
}

static CALLS: LazyLock<BTreeMap<&str, Call>> = LazyLock::new(|| calls::all().map(|call| (call.name, call)).collect());

impl Context {
    pub fn owner(privet: Arc<Privet>) -> Self {
        Self { privet, caller: Caller::OWNER }
    }

    /// JSON in, JSON out.
    pub async fn call(self, name: &str, json: &[u8]) -> Result<Vec<u8>> {
        let call = CALLS.get(name).ok_or_else(|| Error::NotFound("the API has no call of this name".into()))?;
        if self.caller.access < call.access {
            return Err(Error::Denied);
        }
        let work = (call.handler)(self, if json.is_empty() { b"{}" } else { json })?;
        // A task of its own, so that a client that goes away cannot leave the work half done.
        let outcome = tokio::spawn(work).await.unwrap_or_else(|_| Err(Error::panicked()));
        if let Err(error @ (Error::Failed(_) | Error::Store(_) | Error::Classify(_))) = &outcome {
            tracing::error!(call = call.name, kind = error.kind(), message = %Redacted(error), "a call failed");
        }
        outcome
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_two_calls_share_a_name() {
        assert_eq!(calls::all().count(), CALLS.len());
    }
}
