//! `GET /` is the page, `POST /view` is all that the page asks, and both need the token.

use super::{server::REQUEST_TIME, session::Session};
use crate::Error;
use http_body_util::{BodyExt, Full, Limited};
use hyper::{
    Method, StatusCode,
    body::{Bytes, Incoming},
};
use std::sync::Arc;
use tokio::{task::spawn_blocking, time::timeout};

const PAGE: &str = concat!(
    include_str!("page/page.html"),
    "<script>\n",
    include_str!("page/display.js"),
    include_str!("page/gestures.js"),
    include_str!("page/export.js"),
    include_str!("page/requests.js"),
    "</script>\n"
);
const MOST_BODY_BYTES: usize = 1024;
const POLICY: &str =
    "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'";

type Request = hyper::Request<Incoming>;
type Response = hyper::Response<Full<Bytes>>;

pub struct Site {
    session: Arc<Session>,
    /// `token=` and 128 random bits.
    pub query: String,
}

impl Site {
    pub fn new(session: Arc<Session>) -> Self {
        Self { session, query: format!("token={:032x}", rand::random::<u128>()) }
    }

    /// The request, if it has the token. Editors and proxies add parameters of their own.
    pub fn admit(&self, request: Request) -> Option<Request> {
        let has_token = request.uri().query()?.split('&').any(|parameter| is_same(parameter, &self.query));
        has_token.then_some(request)
    }

    /// The answer to a request without the token.
    pub fn refusal() -> Response {
        failure(StatusCode::FORBIDDEN, "Open the whole address that `spherule view` printed.")
    }

    pub async fn respond(&self, request: Request) -> Response {
        match (request.method(), request.uri().path()) {
            (&Method::GET, "/") => response(StatusCode::OK, "text/html; charset=utf-8", PAGE.into()),
            (&Method::POST, "/view") => self.view(request.into_body()).await,
            _ => failure(StatusCode::NOT_FOUND, "There is no such page."),
        }
    }

    async fn view(&self, body: Incoming) -> Response {
        let body = match timeout(REQUEST_TIME, Limited::new(body, MOST_BODY_BYTES).collect()).await {
            Ok(Ok(body)) => body.to_bytes(),
            Ok(Err(error)) => return failure(StatusCode::BAD_REQUEST, format!("The request's body: {error}.")),
            Err(_) => return failure(StatusCode::REQUEST_TIMEOUT, "The request's body came too slowly."),
        };
        let session = self.session.clone();
        match spawn_blocking(move || session.answer(&serde_json::from_slice(&body).map_err(Error::new)?)).await {
            Ok(Ok(answer)) => response(StatusCode::OK, "application/octet-stream", answer.into()),
            Ok(Err(error)) => failure(StatusCode::BAD_REQUEST, error),
            Err(panic) => failure(StatusCode::INTERNAL_SERVER_ERROR, panic),
        }
    }
}

fn failure(status: StatusCode, message: impl std::fmt::Display) -> Response {
    response(status, "text/plain; charset=utf-8", format!("{message}\n").into())
}

fn response(status: StatusCode, content_type: &str, body: Bytes) -> Response {
    let head = hyper::Response::builder().status(status);
    let head = if status.is_success() { head } else { head.header("Connection", "close") };
    head.header("Content-Type", content_type)
        .header("Cache-Control", "no-store")
        .header("Referrer-Policy", "no-referrer")
        .header("X-Content-Type-Options", "nosniff")
        .header("Content-Security-Policy", POLICY)
        .body(Full::new(body))
        .expect("the headers are ASCII")
}

/// Compares in a time that does not tell how much of a guess was right.
fn is_same(guess: &str, secret: &str) -> bool {
    guess.len() == secret.len() && guess.bytes().zip(secret.bytes()).fold(0, |apart, (a, b)| apart | a ^ b) == 0
}
