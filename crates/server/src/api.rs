//! `POST /api/NAME`, and how errors are answered.

use std::sync::Arc;

use axum::body::Body;
use axum::extract::{Path, State};
use axum::http::{StatusCode, header};
use axum::response::{IntoResponse, Response};
use axum::{Extension, Json};
use privet_core::Privet;
use privet_core::access::{Access, Caller};
use privet_core::api::Context;
use privet_profile::{Error, blocking};

fn largest_body(access: Access) -> usize {
    match access {
        Access::Guest => 64 << 10,
        Access::Extension | Access::Owner => 32 << 20,
    }
}

pub(crate) async fn call(
    State(privet): State<Arc<Privet>>,
    Extension(caller): Extension<Caller>,
    Path(name): Path<String>,
    body: Body,
) -> Response {
    let limit = largest_body(caller.access);
    match axum::body::to_bytes(body, limit).await {
        Ok(json) => answer(Context { privet, caller }.call(&name, &json).await),
        Err(_) => {
            refusal(StatusCode::PAYLOAD_TOO_LARGE, format!("the request was cut off, or is larger than {limit} bytes"))
        }
    }
}

pub(crate) fn answer(outcome: Result<Vec<u8>, Error>) -> Response {
    match outcome {
        Ok(json) => ([(header::CONTENT_TYPE, "application/json")], json).into_response(),
        Err(error @ Error::Invalid(_)) => refusal(StatusCode::BAD_REQUEST, error),
        Err(error @ Error::NotFound(_)) => refusal(StatusCode::NOT_FOUND, error),
        Err(error @ Error::Denied) => refusal(StatusCode::UNAUTHORIZED, error),
        Err(error @ Error::Busy) => refusal(StatusCode::SERVICE_UNAVAILABLE, error),
        Err(error) => refusal(StatusCode::INTERNAL_SERVER_ERROR, error),
    }
}

pub(crate) fn refusal(status: StatusCode, message: impl ToString) -> Response {
    (status, Json(serde_json::json!({ "error": message.to_string() }))).into_response()
}

pub(crate) async fn health(State(privet): State<Arc<Privet>>) -> (StatusCode, &'static str) {
    match blocking(|| privet.person.encoder.is_ready()) {
        true => (StatusCode::OK, "ok\n"),
        false => {
            (StatusCode::SERVICE_UNAVAILABLE, "searches are not personalized yet: the language model is missing\n")
        }
    }
}
