//! Headless Chromium, driven through its DevTools pipe.

use crate::page::Page;
use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Write},
    os::unix::fs::MetadataExt,
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};
use tempfile::TempDir;

const FLAGS: &str = "--headless --remote-debugging-pipe --disable-gpu --disable-quic --no-first-run \
    --disable-background-networking --disable-component-update --disable-sync --disable-dev-shm-usage --no-proxy-server";

pub struct Chromium {
    child: Child,
    answers: BufReader<ChildStdout>,
    session: Option<Value>,
    calls: u64,
    _profile: TempDir,
}

impl Chromium {
    /// Starts `chromium`, or the program in `CHROMIUM`, with one empty tab. It saves files in `downloads`.
    pub fn start(downloads: &Path) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let is_root = profile.path().metadata().unwrap().uid() == 0;
        // It reads calls from descriptor 3 and answers on 4.
        let mut command = Command::new("sh");
        command.args(["-c", r#"exec "${CHROMIUM:-chromium}" "$@" 3<&0 4>&1 </dev/null >/dev/null 2>&1"#, "sh"]);
        command.args(FLAGS.split(' ')).args(is_root.then_some("--no-sandbox"));
        command.arg("--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1");
        command.arg(format!("--user-data-dir={}", profile.path().display())).arg("about:blank");
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let answers = BufReader::new(child.stdout.take().unwrap());
        let mut browser = Self { child, answers, session: None, calls: 0, _profile: profile };
        let clipboard = ["clipboardReadWrite", "clipboardSanitizedWrite"];
        browser.call("Browser.grantPermissions", json!({ "permissions": clipboard }));
        browser.call("Browser.setDownloadBehavior", json!({ "behavior": "allow", "downloadPath": downloads }));
        let tab = browser.call("Target.createTarget", json!({ "url": "about:blank" }));
        let attached = browser.call("Target.attachToTarget", json!({ "targetId": tab["targetId"], "flatten": true }));
        browser.session = Some(attached["sessionId"].clone());
        browser.call("Emulation.setFocusEmulationEnabled", json!({ "enabled": true }));
        browser
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        self.calls += 1;
        let mut call = json!({ "id": self.calls, "method": method, "params": params });
        self.session.iter().for_each(|session| call["sessionId"] = session.clone());
        self.child.stdin.as_ref().unwrap().write_all(format!("{call}\0").as_bytes()).expect("Chromium runs");
        let messages = (&mut self.answers).split(0).map(|text| serde_json::from_slice(&text.unwrap()).unwrap());
        let answer: Value = { messages }.find(|it: &Value| it["id"] == call["id"]).expect("Chromium runs");
        assert!(answer["error"].is_null(), "{call}: {answer}");
        answer["result"].clone()
    }

    /// Gives the page this many CSS pixels, each `ratio` pixels of the screen wide.
    pub fn resize(&mut self, width: u32, height: u32, ratio: f64) {
        let metrics = json!({ "width": width, "height": height, "deviceScaleFactor": ratio, "mobile": false });
        self.call("Emulation.setDeviceMetricsOverride", metrics);
    }
}

impl Page for Chromium {
    fn open(&mut self, address: &str) {
        self.call("Page.navigate", json!({ "url": address }));
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        let params = json!({ "expression": expression, "returnByValue": true, "awaitPromise": true });
        self.call("Runtime.evaluate", params)["result"]["value"].clone()
    }

    fn drag(&mut self, button: &str, [x, y]: [f64; 2], [across, down]: [f64; 2]) {
        let moves = [0.25, 0.5, 0.75, 1.0].map(|share| ("mouseMoved", share));
        for (kind, share) in [("mousePressed", 0.0)].into_iter().chain(moves).chain([("mouseReleased", 1.0)]) {
            let x = x + across * share;
            let y = y + down * share;
            let buttons = if button == "left" { 1 } else { 2 };
            let event = json!({ "type": kind, "x": x, "y": y, "button": button, "buttons": buttons, "clickCount": 1 });
            self.call("Input.dispatchMouseEvent", event);
        }
    }

    fn press_tab(&mut self) {
        for kind in ["keyDown", "keyUp"] {
            self.call("Input.dispatchKeyEvent", json!({ "type": kind, "key": "Tab", "windowsVirtualKeyCode": 9 }));
        }
    }
}

impl Drop for Chromium {
    fn drop(&mut self) {
        // Waiting closes its pipe, on which it quits.
        self.child.wait().ok();
    }
}
