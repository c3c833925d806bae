//! A running `spherule view`, and what its page would ask.

use serde_json::{Value, json};
use std::{
    io::{BufRead, BufReader, Read, Write},
    net::TcpStream,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

const PATIENCE: Duration = Duration::from_secs(60);

pub struct Viewer {
    pub child: Child,
    /// The lines that it printed, of which the first is the address.
    pub printed: Vec<String>,
    pub port: u16,
    pub query: String,
    /// The number of the browser's window that it stands for.
    pub window: u32,
    /// The last answer.
    pub status: Value,
    /// What was said of the last picture, and its bytes.
    pub picture: Value,
    pub bytes: Vec<u8>,
}

impl Viewer {
    pub fn start(mut command: Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).stderr(Stdio::null()).spawn().unwrap();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines();
        let printed: Vec<_> = lines.take(4).map(Result::unwrap).collect();
        let address = printed.first().and_then(|line| line.strip_prefix("http://127.0.0.1:")).expect("an address");
        let (port, query) = address.split_once("/?").unwrap();
        let port = port.parse().unwrap();
        let query = query.to_owned();
        Self {
            child,
            printed,
            port,
            query,
            window: 0,
            status: json!({ "serial": 0 }),
            picture: Value::Null,
            bytes: Vec::new(),
        }
    }

    pub fn connect(&self) -> TcpStream {
        let stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        stream
    }

    /// The status code and the body of the response.
    pub fn send(&self, method: &str, target: &str, body: &str) -> (u16, Vec<u8>) {
        let mut stream = self.connect();
        let mut response = Vec::new();
        let head = format!("{method} {target} HTTP/1.1\r\nConnection: close\r\nContent-Length: {}", body.len());
        stream.write_all(format!("{head}\r\n\r\n{body}").as_bytes()).unwrap();
        stream.read_to_end(&mut response).unwrap();
        let start = response.windows(4).position(|four| four == b"\r\n\r\n").unwrap() + 4;
        (str::from_utf8(&response[9..12]).unwrap().parse().unwrap(), response.split_off(start))
    }

    pub fn ask(&mut self, mut request: Value) -> &mut Self {
        request["after"] = self.status["serial"].clone();
        request["window"] = self.window.into();
        let (code, answer) = self.send("POST", &format!("/view?{}", self.query), &request.to_string());
        assert_eq!(code, 200, "{request}: {}", String::from_utf8_lossy(&answer));
        let end = answer.iter().position(|&byte| byte == b'\n').unwrap();
        self.status = serde_json::from_slice(&answer[..end]).unwrap();
        if self.status["picture"].is_object() {
            self.picture = self.status["picture"].clone();
            self.bytes = answer[end + 1..].to_vec();
        }
        self
    }

    /// Goes on as the page in another window, which has heard nothing yet.
    pub fn switch_to(&mut self, window: u32) -> &mut Self {
        self.window = window;
        self.status = json!({ "serial": 0 });
        self.picture = Value::Null;
        self
    }

    #[track_caller]
    pub fn until(&mut self, is_there: impl Fn(&Self) -> bool) -> &mut Self {
        let began = Instant::now();
        while !is_there(self) {
            assert!(began.elapsed() < PATIENCE, "still {} with {}", self.status, self.picture);
            self.ask(json!({}));
        }
        self
    }

    pub fn is_finished(&self) -> bool {
        self.status["loading"] == false && self.picture.is_object() && self.picture["samples"] == self.picture["goal"]
    }

    /// The finished picture.
    #[track_caller]
    pub fn finished(&mut self) -> Vec<u8> {
        self.until(Self::is_finished).bytes.clone()
    }

    pub fn command(&self) -> &str {
        self.picture["command"].as_str().unwrap()
    }
}

impl Drop for Viewer {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}
