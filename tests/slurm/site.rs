//! A user's folder, with a name that is hard to quote.

use std::{
    ffi::OsString,
    fs,
    path::{Path, PathBuf},
    process::{Command, Output},
    thread::sleep,
    time::{Duration, Instant},
};

/// Everything that a shell or Slurm might expand.
pub const AWKWARD: &str = "it's \"a\" $HOME `id` 5%j %% *;\n#PBS -q none é";
pub const STILL: &str = "cornell --size 40x24 --samples 4 --set camera.vfov=35";
pub const MOVIE: &str = "atoms.xyz --size 24x16 --samples 2 --frames 0..";
/// More samples than any machine takes while a test waits.
pub const ENDLESS: &str = "--size 256x256 --samples 1000000";

pub struct Site {
    pub folder: PathBuf,
    /// Where programs are looked for.
    pub path: OsString,
    pub root: tempfile::TempDir,
}

impl Site {
    /// A folder of this name that holds five frames in `atoms.xyz`.
    pub fn named(name: &str) -> Self {
        let root = tempfile::tempdir().unwrap();
        let folder = root.path().canonicalize().unwrap().join(name);
        fs::create_dir(&folder).unwrap();
        let frames: String = (0..5).map(|frame| format!("2\n\nO 0 0 0\nH 1 0.{frame} 0\n")).collect();
        fs::write(folder.join("atoms.xyz"), frames).unwrap();
        Self { folder, path: std::env::var_os("PATH").unwrap(), root }
    }

    /// The program, with `@` in its arguments standing for [`AWKWARD`].
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_spherule"));
        command.args(arguments.split_whitespace().map(|word| word.replace('@', AWKWARD)));
        command.current_dir(&self.folder).env("PATH", &self.path);
        command
    }

    /// Standard error of a run that ends with `status`.
    #[track_caller]
    pub fn exits(&self, status: i32, arguments: &str) -> String {
        ended(status, self.command(arguments).output().unwrap())
    }

    #[track_caller]
    pub fn submit(&self, arguments: &str) -> String {
        self.exits(0, &format!("submit {arguments}"))
    }

    pub fn file(&self, name: &str) -> PathBuf {
        self.folder.join(name.replace('@', AWKWARD))
    }

    /// A file of the only submission of `output`.
    pub fn work_file(&self, output: &str, name: &str) -> PathBuf {
        let keys: Vec<_> = entries(&self.file(&format!("{output}.slurm"))).filter(|path| path.is_dir()).collect();
        assert_eq!(keys.len(), 1);
        keys[0].join(name)
    }

    pub fn log(&self, output: &str, name: &str) -> String {
        fs::read_to_string(self.work_file(output, name)).unwrap_or_default()
    }

    /// Asserts that `output`, or each of the five frames that it names, has the bytes that `render` gives.
    #[track_caller]
    pub fn assert_as_rendered(&self, output: &str, arguments: &str) {
        let alone = format!("alone-{}", output.replace('/', "-"));
        self.exits(0, &format!("render {arguments} -o {alone}"));
        for frame in 0..5 {
            let read = |name: &str| fs::read(self.file(&name.replace("##", &format!("{frame:02}")))).unwrap();
            assert!(read(output) == read(&alone), "{output} differs");
        }
    }
}

pub fn entries(folder: &Path) -> impl Iterator<Item = PathBuf> + use<> {
    fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path())
}

#[track_caller]
pub fn ended(status: i32, output: Output) -> String {
    let said = String::from_utf8_lossy(&output.stderr).into_owned();
    assert_eq!(output.status.code(), Some(status), "{said}");
    said
}

#[track_caller]
pub fn assert_says(text: &str, words: &str) {
    assert!(text.contains(words), "expected `{words}` in:\n{text}");
}

#[track_caller]
pub fn wait_until(mut is_so: impl FnMut() -> bool) {
    let began = Instant::now();
    while !is_so() {
        assert!(began.elapsed() < Duration::from_secs(240), "waited in vain");
        sleep(Duration::from_millis(10) + began.elapsed() / 20);
    }
}
