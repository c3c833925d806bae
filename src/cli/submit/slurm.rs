//! Slurm's commands.

use super::{script::quoted, work::Work};
use crate::cli::tell;
use spherule::{Error, Result};
use std::{
    ffi::OsString,
    os::unix::ffi::OsStringExt,
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

/// Few enough to find room soon on a busy cluster, and enough to share the memory of one scene.
const DEFAULT_CPUS: u32 = 8;
/// Slurm gives a cancelled job half a minute to end.
const ENDING: Duration = Duration::from_secs(40);
/// Options of `sbatch` that would break the submission, their short forms, and what to do in their place.
const RESERVED: [(&str, &str, &str); 8] = [
    ("--array", "-a", "give --tasks"),
    ("--job-name", "-J", "leave it out: jobs are found again by their names"),
    ("--output", "-o", "leave it out: logs go to OUTPUT.slurm; options of spherule go before the --"),
    ("--error", "-e", "leave it out: logs go to OUTPUT.slurm"),
    ("--chdir", "-D", "change to that folder first"),
    ("--clusters", "-M", "set SLURM_CLUSTERS, which squeue reads too"),
    ("--ntasks", "-n", "give --tasks before the --, or --cpus-per-task after it"),
    ("--wrap", "--wrap", "leave it out"),
];

/// A job, or one task of an array, that is queued or running.
pub struct Entry {
    pub job: String,
    pub task: Option<usize>,
    pub name: String,
    is_ending: bool,
}

/// Submits the jobs of one work, or prints the commands that would.
pub struct Sbatch<'a> {
    pub options: &'a [OsString],
    pub work: &'a Work,
    pub dry_run: bool,
}

pub fn check_options(options: &[OsString]) -> Result<()> {
    let mut may_be_value = false;
    for option in options.iter().map(|option| option.to_string_lossy()) {
        let name = option.split('=').next().unwrap_or_default();
        if let Some((long, _, help)) = RESERVED.iter().find(|(long, short, _)| name == *long || name.starts_with(short))
        {
            return Err(Error::new(format!("sbatch's {long} cannot be given to submit")).help(help));
        }
        if !option.starts_with('-') && !may_be_value {
            return Err(Error::new(format!("`{option}` is not an option of sbatch"))
                .help("only options such as --partition=long go after the --"));
        }
        may_be_value = option.starts_with('-') && name == option;
    }
    Ok(())
}

pub fn find() -> Result<()> {
    Command::new("sbatch").arg("--version").output().map(drop).map_err(|error| {
        Error::new(format!("submit needs Slurm's sbatch, which cannot be run: {error}"))
            .help("run this on a cluster's login node; --dry-run prints the script without Slurm")
    })
}

/// The CPUs to ask for: never more than the largest node has.
pub fn default_cpus() -> u32 {
    let nodes = run(Command::new("sinfo").args(["--noheader", "--exact", "--format=%c"])).unwrap_or_default();
    nodes.lines().filter_map(|cpus| cpus.trim().parse().ok()).max().unwrap_or(DEFAULT_CPUS).min(DEFAULT_CPUS)
}

/// The user's jobs whose names begin with `prefix`. It waits for those that are just saving their checkpoints.
pub fn queue(prefix: &str) -> Result<Vec<Entry>> {
    let mut squeue = Command::new("squeue");
    squeue.args(["--me", "--all", "--array", "--noheader", "--format=%F %K %T %j"]);
    // A user's own filters would hide jobs.
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(b"SQUEUE_")) {
        squeue.env_remove(name);
    }
    let entry = |line: &str| match line.split_whitespace().collect::<Vec<_>>()[..] {
        [job, task, state, name] if name.starts_with(prefix) => Some(Entry {
            job: job.into(),
            task: task.parse().ok(),
            name: name.into(),
            is_ending: state == "COMPLETING",
        }),
        _ => None,
    };
    let began = Instant::now();
    loop {
        let entries: Vec<_> = run(&mut squeue)?.lines().filter_map(entry).collect();
        if !entries.iter().any(|entry| entry.is_ending) || began.elapsed() > ENDING {
            return Ok(entries);
        }
        std::thread::sleep(Duration::from_secs(1));
    }
}

pub fn cancel(job: &str) -> Result<()> {
    run(Command::new("scancel").args(["--quiet", job])).map(drop)
}

impl Sbatch<'_> {
    /// Submits these tasks, and gives their job's number.
    pub fn array(&self, tasks: &str) -> Result<String> {
        let log = self.work.file_name("%a", "log");
        self.submit(Some(format!("--array={tasks}")), &log, "task").map_err(|error| {
            error.help(
                "give what this cluster needs last, as in `-- --partition=NAME --account=NAME --cpus-per-task=4`, \
                 and keep --tasks within its MaxArraySize",
            )
        })
    }

    /// Submits the job that runs once `arrays` have ended in any way.
    pub fn last_job(&self, arrays: &[String]) -> Result<String> {
        let dependency = (!arrays.is_empty()).then(|| format!("--dependency=afterany:{}", arrays.join(":")));
        self.submit(dependency, "finish.log", "finish")
            .map_err(|error| error.help("submit again to add the last job; queued tasks are not repeated"))
    }

    fn submit(&self, own: Option<String>, log: &str, role: &str) -> Result<String> {
        let folder = std::path::absolute(&self.work.folder)?;
        let mut sbatch = Command::new("sbatch");
        // Without --ignore-pbs, a line of a file's name could be read as a directive.
        sbatch.args(self.options).args(["--parsable", "--ignore-pbs"]).args(own);
        sbatch.arg(format!("--job-name={}", self.work.job_name())).arg("--output").arg(log_pattern(&folder, log));
        sbatch.arg(std::path::absolute(self.work.script())?).arg(role).env_remove("SBATCH_ARRAY_INX");
        if self.dry_run {
            tell(format_args!("sbatch {}", String::from_utf8_lossy(&quoted(sbatch.get_args()))));
            return Ok(role.to_uppercase());
        }
        // A site's own wrapper may print more, and the number may be followed by `;CLUSTER`.
        let said = run(&mut sbatch)?;
        let job = said.lines().rev().find_map(|line| line.split(';').next()?.trim().parse::<u64>().ok());
        job.map(|job| job.to_string()).ok_or_else(|| Error::new(format!("sbatch gave no job number: {}", said.trim())))
    }
}

/// What Slurm expands to the file `name` in `folder`, where only `name` is a pattern.
fn log_pattern(folder: &Path, name: &str) -> OsString {
    let folder = folder.as_os_str().as_encoded_bytes();
    // A backslash anywhere turns all patterns off, so tasks then share one log.
    let (special, name) =
        if folder.contains(&b'\\') { (b'\\', name.replace("%a", "all")) } else { (b'%', name.into()) };
    let escaped = folder.iter().flat_map(|&byte| std::iter::repeat_n(byte, 1 + usize::from(byte == special)));
    OsString::from_vec(escaped.chain(format!("/{name}").into_bytes()).collect())
}

/// Standard output of a command that succeeds. Its warnings are passed on.
fn run(command: &mut Command) -> Result<String> {
    let program = command.get_program().display().to_string();
    let ran = command.stdin(Stdio::null()).output();
    let ran = ran.map_err(|error| Error::new(format!("{program} cannot be run: {error}")))?;
    let complaint = String::from_utf8_lossy(ran.stderr.trim_ascii());
    if !ran.status.success() {
        return Err(Error::new(format!("{program} failed ({}): {complaint}", ran.status)));
    }
    complaint.lines().for_each(tell);
    Ok(String::from_utf8_lossy(&ran.stdout).into_owned())
}
