//! Clients that are too many, too large or too slow.

use crate::{
    support::{Folder, SCENE},
    view,
};
use std::{
    io::{ErrorKind, Read, Write},
    net::TcpStream,
    thread::sleep,
    time::Duration,
};

/// All that the server sends before it hangs up.
#[track_caller]
fn last_words(mut stream: &TcpStream) -> String {
    let mut bytes = Vec::new();
    let end = stream.read_to_end(&mut bytes).map_err(|error| error.kind());
    assert!(matches!(end, Ok(_) | Err(ErrorKind::ConnectionReset)), "the connection is still open: {end:?}");
    String::from_utf8_lossy(&bytes).into()
}

#[test]
fn idle_strangers_are_capped_and_push_out_only_each_other() {
    let folder = Folder::with(SCENE);
    let mut viewer = view(&folder, "scene.toml");
    let mut user = viewer.connect();
    write!(user, "GET /?{} HTTP/1.1\r\n\r\n", viewer.query).unwrap();
    user.read_exact(&mut [0]).unwrap();
    let strangers: Vec<_> = (0..100).map(|_| viewer.connect()).collect();
    write!(user, "GET /absent?{} HTTP/1.1\r\n\r\n", viewer.query).unwrap();
    assert!(last_words(&user).contains("HTTP/1.1 404"));
    assert!(viewer.finished() == folder.render("plain.png", ""));
    let is_served = |mut stream: &TcpStream| {
        stream.write_all(b"GET / HTTP/1.1\r\n\r\n").ok();
        last_words(stream).starts_with("HTTP/1.1 403")
    };
    assert!(strangers.iter().filter(|stream| is_served(stream)).count() <= 64);
}

#[test]
fn large_requests_are_refused_before_their_end() {
    let folder = Folder::with(SCENE);
    let viewer = view(&folder, "scene.toml");
    let post = format!("POST /view?{} HTTP/1.1\r\n", viewer.query);
    for (head, filling, code) in [
        (format!("{post}Cookie: "), 70_000, 431),
        (format!("{post}Content-Length: 99999999999\r\n\r\n"), 2000, 400),
        (format!("{post}Transfer-Encoding: chunked\r\n\r\nFFFFFFFF\r\n"), 2000, 400),
        ("POST /view HTTP/1.1\r\nContent-Length: 99999999999\r\n\r\n".into(), 0, 403),
    ] {
        let mut stream = viewer.connect();
        stream.write_all(format!("{head}{}", "a".repeat(filling)).as_bytes()).unwrap();
        let answer = last_words(&stream);
        assert!(answer.starts_with(&format!("HTTP/1.1 {code}")), "{head}: {answer}");
    }
}

#[test]
fn silent_and_trickling_clients_are_dropped() {
    let folder = Folder::with(SCENE);
    let viewer = view(&folder, "scene.toml");
    let [silent, mut in_body, mut in_headers] = [(); 3].map(|()| viewer.connect());
    write!(in_body, "POST /view?{} HTTP/1.1\r\nContent-Length: 9\r\n\r\n{{", viewer.query).unwrap();
    write!(in_headers, "GET / HTTP/1.1\r\nCookie: ").unwrap();
    let is_dropped = (0..600).any(|_| {
        sleep(Duration::from_millis(100));
        in_headers.write_all(b"a").is_err()
    });
    assert!(is_dropped);
    assert_eq!(last_words(&silent), "");
    assert!(last_words(&in_body).starts_with("HTTP/1.1 408"));
}
