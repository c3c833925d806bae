//! Who may ask, and what.

use crate::{
    client::Viewer,
    support::{self, Folder, SCENE},
    view,
};

#[test]
fn every_request_needs_the_token_of_this_run() {
    let folder = Folder::with(SCENE);
    let viewer = view(&folder, "scene.toml");
    let other = view(&folder, "scene.toml");
    let query = &viewer.query;
    let shorter = &viewer.query[..viewer.query.len() - 1];
    assert_eq!(query.len(), "token=".len() + 32);
    for wrong in ["", "?", "?token=", &format!("?{shorter}"), &format!("?{query}0"), &format!("?{}", other.query)] {
        for (method, path) in [("GET", "/"), ("POST", "/view"), ("GET", "/scene.toml")] {
            assert_eq!(viewer.send(method, &format!("{path}{wrong}"), "{}").0, 403, "{path}{wrong}");
        }
    }
    let (code, page) = viewer.send("GET", &format!("/?{query}"), "");
    assert!(code == 200 && page.starts_with(b"<!doctype html>"));
}

#[test]
fn other_parameters_may_stand_beside_the_token() {
    let folder = Folder::with(SCENE);
    let viewer = view(&folder, "scene.toml");
    let token = &viewer.query;
    for (query, code) in [
        (format!("{token}&vscodeBrowserReqId=17"), 200),
        (format!("utm_source=chat&{token}&"), 200),
        (format!("x{token}"), 403),
        (format!("next={token}"), 403),
        ("a=1&token=0".into(), 403),
    ] {
        assert_eq!(viewer.send("GET", &format!("/?{query}"), "").0, code, "{query}");
        assert_eq!(viewer.send("POST", &format!("/view?{query}"), "{}").0, code, "{query}");
    }
}

#[test]
fn a_missing_denoiser_is_an_error_at_the_start() {
    let folder = Folder::with(SCENE);
    let output = folder.command("view scene.toml --denoise").env("SPHERULE_OIDN", "./absent.so").output().unwrap();
    assert!(output.status.code() == Some(1) && output.stdout.is_empty());
    assert!(support::text(&output.stderr).contains("Open Image Denoise"));
}

#[test]
fn no_request_names_a_file_or_a_key_or_a_wild_number() {
    let folder = Folder::with(SCENE);
    let mut viewer = view(&folder, "scene.toml");
    for path in ["/scene.toml", "/../scene.toml", "/view/scene.toml"] {
        assert_eq!(viewer.send("GET", &format!("{path}?{}", viewer.query), "").0, 404);
    }
    for body in [
        "",
        r#"{"file": "scene.toml"}"#,
        r#"{"set": "render.samples=1"}"#,
        r#"{"size": {"window": [0, 10]}}"#,
        r#"{"size": {"window": [10, 4097]}}"#,
        r#"{"size": "scene.toml"}"#,
        r#"{"zoom": 1, "frame": 1}"#,
        r#"{"frame": -1}"#,
        r#"{"zoom": 1e999}"#,
        r#"{"orbit": [0, -1e30]}"#,
        &format!("{}{{}}", " ".repeat(5000)),
    ] {
        assert_eq!(viewer.send("POST", &format!("/view?{}", viewer.query), body).0, 400, "{body}");
    }
    assert!(viewer.finished() == folder.render("plain.png", ""), "a refused request changes nothing");
}

#[test]
#[cfg(target_os = "linux")]
fn it_listens_on_loopback_only() {
    let folder = Folder::with(SCENE);
    let viewer = view(&folder, "scene.toml");
    let sockets = std::fs::read_to_string("/proc/net/tcp").unwrap();
    let loopback = u32::from_ne_bytes([127, 0, 0, 1]);
    assert!(sockets.contains(&format!("{loopback:08X}:{:04X} 00000000:0000 0A", viewer.port)));
}

#[test]
fn the_tunnel_goes_through_the_login_node_of_a_job() {
    let folder = Folder::with(SCENE);
    let mut command = folder.command("view scene.toml");
    command.env("USER", "me").env("SLURM_SUBMIT_HOST", "login1");
    let viewer = Viewer::start(command);
    let port = viewer.port;
    let line = &viewer.printed[2];
    assert!(line.starts_with(&format!("ssh -L {port}:127.0.0.1:{port} -N -J me@login1 me@")), "{line}");
}

#[test]
fn it_refuses_bad_input_and_a_busy_port_and_stops_on_a_signal() {
    let folder = Folder::with(SCENE);
    folder.refuses("view absent.toml", "absent.toml");
    let mut viewer = view(&folder, "scene.toml");
    folder.refuses(&format!("view scene.toml --port {}", viewer.port), "leave out --port");
    support::send(&viewer.child, "INT");
    assert_eq!(viewer.child.wait().unwrap().code(), Some(130));
}
