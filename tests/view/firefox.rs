//! Headless Firefox, driven through its Marionette port.

use crate::page::{Page, eventually};
use serde_json::{Value, json};
use std::{
    env, fs,
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    path::Path,
    process::{Child, Command, Stdio},
};
use tempfile::TempDir;

pub struct Firefox {
    child: Child,
    stream: BufReader<TcpStream>,
    _profile: TempDir,
}

impl Firefox {
    /// Starts `firefox-esr`, or the program in `FIREFOX`, with one empty tab. It saves files in `downloads`.
    pub fn start(downloads: &Path) -> Self {
        let profile = tempfile::tempdir().unwrap();
        let preferences = json!({
            "marionette.port": 0,
            "browser.download.folderList": 2,
            "browser.download.dir": downloads,
            "browser.download.alwaysOpenPanel": false,
            "dom.events.testing.asyncClipboard": true,
            // With no names and no proxy, it reaches nothing but the addresses that a test gives it.
            "network.dns.disabled": true,
            "network.trr.mode": 5,
            "network.proxy.type": 0,
            "network.captive-portal-service.enabled": false,
            "network.connectivity-service.enabled": false,
            "services.settings.server": "data:,",
        });
        let lines =
            preferences.as_object().unwrap().iter().map(|(key, value)| format!("user_pref({key:?}, {value});\n"));
        fs::write(profile.path().join("user.js"), lines.collect::<String>()).unwrap();
        let mut command = Command::new(env::var_os("FIREFOX").unwrap_or("firefox-esr".into()));
        command.args(["--headless", "--marionette", "--no-remote", "--profile"]).arg(profile.path());
        command.env("HOME", profile.path()).env("MOZ_DISABLE_NONLOCAL_CONNECTIONS", "1");
        command.env("MOZ_HEADLESS_WIDTH", "800").env("MOZ_HEADLESS_HEIGHT", "600");
        let child = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn().expect("Firefox is installed");
        let read_port = || fs::read_to_string(profile.path().join("MarionetteActivePort")).ok()?.trim().parse().ok();
        let port: u16 = eventually("Firefox to start", read_port);
        let stream = BufReader::new(TcpStream::connect(("127.0.0.1", port)).unwrap());
        let mut browser = Self { child, stream, _profile: profile };
        assert_eq!(browser.receive()["marionetteProtocol"], 3);
        browser.call("WebDriver:NewSession", json!({}));
        browser
    }

    /// Each message is JSON after its length and a colon.
    fn receive(&mut self) -> Value {
        let length = (&mut self.stream).split(b':').next().expect("Firefox runs").unwrap();
        let length = str::from_utf8(&length).unwrap().parse().unwrap();
        serde_json::from_reader((&mut self.stream).take(length)).unwrap()
    }

    pub fn call(&mut self, method: &str, params: Value) -> Value {
        let call = json!([0, 1, method, params]).to_string();
        self.stream.get_ref().write_all(format!("{}:{call}", call.len()).as_bytes()).unwrap();
        let answer = self.receive();
        assert!(answer[2].is_null(), "{call}: {answer}");
        answer[3]["value"].clone()
    }

    fn perform(&mut self, device: &str, actions: Value) {
        self.call(
            "WebDriver:PerformActions",
            json!({ "actions": [{ "type": device, "id": device, "actions": actions }] }),
        );
    }
}

impl Page for Firefox {
    fn open(&mut self, address: &str) {
        self.call("WebDriver:Navigate", json!({ "url": address }));
    }

    fn evaluate(&mut self, expression: &str) -> Value {
        // Only a script of the page itself sees the page's own names.
        let script = r"
            const script = document.createElement('script');
            script.textContent = `window.outcome = (async () => (${arguments[0]}))().catch(() => null)`;
            document.head.append(script);
            script.remove();
            return window.outcome;";
        self.call("WebDriver:ExecuteScript", json!({ "script": script, "args": [expression] }))
    }

    fn drag(&mut self, button: &str, [x, y]: [f64; 2], [across, down]: [f64; 2]) {
        let to = |share: f64| json!({ "type": "pointerMove", "x": (x + across * share) as i32, "y": (y + down * share) as i32 });
        let [press, release] = ["pointerDown", "pointerUp"]
            .map(|kind| json!({ "type": kind, "button": if button == "left" { 0 } else { 2 } }));
        self.perform("pointer", json!([to(0.0), press, to(0.5), to(1.0), release]));
    }

    fn press_tab(&mut self) {
        self.perform("key", json!(["keyDown", "keyUp"].map(|kind| json!({ "type": kind, "value": "\u{e004}" }))));
    }
}

impl Drop for Firefox {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
