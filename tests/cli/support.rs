//! A folder to run the program in.

use spherule::{
    glam::Vec4,
    internals::formats::picture::{self, Encoding},
};
use std::{
    fs,
    path::PathBuf,
    process::{Child, Command, Output, Stdio},
    thread::sleep,
    time::Duration,
};

/// Three materials under the sky, at a size that is no multiple of a tile or a block.
pub const SCENE: &str = r#"
image = { width = 45, height = 29 }
render = { samples = 12, max_depth = 6 }
camera = { from = [0, 1, 5], to = [0, 0, 0], vfov = 30 }
sphere = [
    { center = [0, -100.5, 0], radius = 100 },
    { center = [-0.6, 0, 0], radius = 0.5, material = { type = "glass" } },
    { center = [0.6, 0, 0], radius = 0.5, material = { type = "metal", color = [0.8, 0.6, 0.2], fuzz = 0.3 } },
]
"#;

/// A glowing sphere of a known colour before a background of another, so that every pixel has a formula.
pub const GLOW: &str = r#"
image = { width = 24, height = 24 }
camera = { projection = "orthographic", from = [0, 0, 5], to = [0, 0, 0], height = 3 }
background = { type = "color", color = [0, 0, 1] }
sphere = [{ center = [0, 0, 0], radius = 1, material = { type = "light", emission = [2, 0.25, 0.002] } }]
"#;

pub struct Folder(tempfile::TempDir);

impl Folder {
    /// An empty folder but for `scene.toml`.
    pub fn with(scene: &str) -> Self {
        let folder = Self(tempfile::tempdir().unwrap());
        folder.write("scene.toml", scene);
        folder
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub fn write(&self, name: &str, bytes: impl AsRef<[u8]>) {
        fs::write(self.path(name), bytes).unwrap();
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap_or_else(|error| panic!("{name}: {error}"))
    }

    pub fn has(&self, name: &str) -> bool {
        self.path(name).exists()
    }

    pub fn names(&self) -> Vec<String> {
        let names = fs::read_dir(self.0.path()).unwrap().map(|entry| entry.unwrap().file_name().into_string().unwrap());
        let mut names: Vec<_> = names.collect();
        names.sort();
        names
    }

    /// A picture's values as stored, row by row, and its width.
    pub fn pixels(&self, name: &str) -> (Vec<Vec4>, usize) {
        let picture = picture::read(&self.path(name), Encoding::Linear).unwrap();
        ((0..(picture.width * picture.height) as usize).map(|at| picture.texel(at)).collect(), picture.width as usize)
    }

    /// `spherule` with arguments quoted as for a shell.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spherule"));
        command.current_dir(self.0.path()).args(shlex::split(arguments).unwrap());
        command
    }

    /// The same, started by a shell that first runs `setup`.
    pub fn command_after(&self, setup: &str, arguments: &str) -> Command {
        let mut shell = Command::new("sh");
        let script = format!("{setup}; exec \"$0\" {arguments}");
        shell.current_dir(self.0.path()).args(["-c", &script, env!("CARGO_BIN_EXE_spherule")]);
        shell
    }

    #[track_caller]
    pub fn exits(&self, status: i32, arguments: &str) -> Output {
        let output = self.command(arguments).output().unwrap();
        assert_eq!(output.status.code(), Some(status), "{arguments}\n{}", text(&output.stderr));
        output
    }

    /// Standard output of a command that succeeds.
    #[track_caller]
    pub fn run(&self, arguments: &str) -> String {
        text(&self.exits(0, arguments).stdout)
    }

    #[track_caller]
    pub fn refuses(&self, arguments: &str, saying: &str) {
        let said = text(&self.exits(1, arguments).stderr);
        assert!(said.contains(saying), "{arguments}: expected `{saying}` in\n{said}");
    }

    /// The bytes of `scene.toml` rendered to `name`.
    #[track_caller]
    pub fn render(&self, name: &str, flags: &str) -> Vec<u8> {
        self.run(&format!("render scene.toml -o {name} {flags}"));
        self.read(name)
    }

    /// The statistics of a render.
    #[track_caller]
    pub fn stats(&self, arguments: &str) -> serde_json::Value {
        serde_json::from_str(&self.run(&format!("render {arguments} --stats-json -"))).unwrap()
    }

    /// How many frames a run renders, and how many it skips.
    #[track_caller]
    pub fn counts(&self, arguments: &str) -> [u64; 2] {
        let stats = self.stats(arguments);
        ["rendered", "skipped"].map(|key| stats[key].as_u64().unwrap())
    }

    /// What a command that succeeds says in spite of `--quiet`.
    #[track_caller]
    pub fn warnings(&self, arguments: &str) -> String {
        text(&self.exits(0, &format!("{arguments} --quiet")).stderr)
    }

    /// A command that is still running, and has made the file `sign`.
    pub fn start_until(&self, arguments: &str, sign: &str) -> Child {
        let mut child = self.command(arguments).stderr(Stdio::piped()).spawn().unwrap();
        self.wait_for(&mut child, sign);
        child
    }

    /// Waits until `child`, which must not end, has made the file `sign`.
    pub fn wait_for(&self, child: &mut Child, sign: &str) {
        while !self.has(sign) {
            assert!(child.try_wait().unwrap().is_none(), "it ended before making {sign}");
            sleep(Duration::from_millis(2));
        }
    }
}

/// Sends the signal of this name.
pub fn send(child: &Child, name: &str) {
    assert!(Command::new("sh").args(["-c", &format!("kill -{name} {}", child.id())]).status().unwrap().success());
}

/// Sends the signal of this name, and waits for the end.
pub fn signal(child: Child, name: &str) -> Output {
    send(&child, name);
    child.wait_with_output().unwrap()
}

pub fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

/// Frames of three atoms, of which one moves and one grows hotter.
pub fn trajectory(frames: usize) -> String {
    let frame =
        |at| format!("3\nProperties=species:S:1:pos:R:3:heat:R:1\nO 0 0 0 0\nH 1 0 0 1\nH 0 1.{at:03} 0 {at}\n");
    (0..frames).map(frame).collect()
}
