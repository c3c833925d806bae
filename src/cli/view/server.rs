//! HTTP on loopback: `GET /` is the page, `POST /view` is all that the page asks, and both need the token.

use super::session::Session;
use spherule::{Error, Result};
use std::{
    io::Read,
    net::{Ipv4Addr, TcpListener, TcpStream},
    os::fd::OwnedFd,
    process::ExitCode,
    sync::Arc,
    thread,
};
use tiny_http::{Header, Method, Request, Response};

const PAGE: &str = concat!(include_str!("page.html"), "<script>\n", include_str!("page.js"), "</script>\n");
const MOST_BODY_BYTES: u64 = 1024;
const TEXT: &str = "text/plain; charset=utf-8";
const HEADERS: [(&str, &str); 4] = [
    ("Cache-Control", "no-store"),
    ("Referrer-Policy", "no-referrer"),
    ("X-Content-Type-Options", "nosniff"),
    (
        "Content-Security-Policy",
        "default-src 'none'; script-src 'unsafe-inline'; style-src 'unsafe-inline'; img-src data:; connect-src 'self'",
    ),
];

pub struct Server {
    http: tiny_http::Server,
    port: u16,
    /// `token=` and 128 random bits.
    query: Arc<str>,
}

impl Server {
    pub fn bind(port: u16) -> Result<Self> {
        let listener = TcpListener::bind((Ipv4Addr::LOCALHOST, port)).map_err(|error| {
            Error::new(format!("cannot listen on port {port}: {error}")).help("leave out --port to get a free one")
        })?;
        // Connections inherit this. Without it, the end of a picture waits 40 ms for an acknowledgement.
        TcpStream::from(OwnedFd::from(listener.try_clone()?)).set_nodelay(true)?;
        let (port, query) = (listener.local_addr()?.port(), format!("token={:032x}", rand::random::<u128>()).into());
        Ok(Self { http: tiny_http::Server::from_listener(listener, None).map_err(Error::new)?, port, query })
    }

    pub fn port(&self) -> u16 {
        self.port
    }

    pub fn address(&self) -> String {
        format!("http://127.0.0.1:{}/?{}", self.port, self.query)
    }

    /// Answers each request on a thread of its own, since most wait for the next picture.
    pub fn serve(&self, session: &Arc<Session>) -> Result<ExitCode> {
        loop {
            let (request, query, session) = (self.http.recv()?, self.query.clone(), session.clone());
            thread::Builder::new().spawn(move || respond(request, &query, &session)).ok();
        }
    }
}

fn respond(mut request: Request, token: &str, session: &Session) {
    let url = request.url().to_owned();
    let (path, query) = url.split_once('?').unwrap_or((&url, ""));
    let (status, kind, body) = match (request.method(), path) {
        _ if !is_same(query, token) => (403, TEXT, "Open the whole address that `spherule view` printed.\n".into()),
        (Method::Get, "/") => (200, "text/html; charset=utf-8", PAGE.into()),
        (Method::Post, "/view") => {
            let asked = serde_json::from_reader(request.as_reader().take(MOST_BODY_BYTES)).map_err(Error::new);
            match asked.and_then(|asked| session.answer(&asked)) {
                Ok(answer) => (200, "application/octet-stream", answer),
                Err(error) => (400, TEXT, error.to_string().into()),
            }
        }
        _ => (404, TEXT, "There is no such page.\n".into()),
    };
    let mut response = Response::from_data(body).with_status_code(status).with_chunked_threshold(usize::MAX);
    for (name, value) in HEADERS.into_iter().chain([("Content-Type", kind)]) {
        response.add_header(Header::from_bytes(name, value).expect("the headers are ASCII"));
    }
    // The page hangs up on a request whenever the user moves.
    request.respond(response).ok();
}

/// Compares in a time that does not tell how much of a guess was right.
fn is_same(guess: &str, secret: &str) -> bool {
    guess.len() == secret.len() && guess.bytes().zip(secret.bytes()).fold(0, |apart, (a, b)| apart | a ^ b) == 0
}
