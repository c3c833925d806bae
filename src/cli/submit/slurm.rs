//! Slurm's commands.

use super::{script::quoted, work::Work};
use crate::cli::tell;
use crate::{Error, Result};
use std::{
    ffi::OsString,
    path::Path,
    process::{Command, Stdio},
    time::{Duration, Instant},
};

/// Few enough to find room soon on a busy cluster, and enough to share the memory of one scene.
const DEFAULT_CPUS: u32 = 8;
/// Slurm gives a cancelled job half a minute to end.
const ENDING: Duration = Duration::from_secs(40);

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

pub fn find() -> Result<()> {
    Command::new("sbatch").arg("--version").output().map(drop).map_err(|error| {
        Error::new(format!("submit needs Slurm's sbatch, which cannot be run: {error}"))
            .help("run this on a cluster's login node; --dry-run prints the script without Slurm")
    })
}

/// The CPUs to ask for: never more than a node can give in each of `partitions`, or else in the default one.
pub fn default_cpus(partitions: Option<&str>) -> u32 {
    let rows =
        run(unfiltered("sinfo").args(["--all", "--noheader", "--exact", "--format=%P %c %B"])).unwrap_or_default();
    // The default partition's name ends in a star, and a partition may allow fewer CPUs than its nodes have.
    let most_in = |is_chosen: &dyn Fn(&str) -> bool| {
        let rows = rows.lines().filter_map(|row| row.split_once(' ')).filter(|(name, _)| is_chosen(name));
        rows.filter_map(|(_, counts)| counts.split(' ').filter_map(|cpus| cpus.parse::<u32>().ok()).min()).max()
    };
    let most = match partitions.filter(|list| !list.is_empty()) {
        Some(list) => list.split(',').filter_map(|one| most_in(&|name| name.trim_end_matches('*') == one)).min(),
        None => most_in(&|name| name.ends_with('*')),
    };
    most.or_else(|| most_in(&|_| true)).unwrap_or(DEFAULT_CPUS).min(DEFAULT_CPUS)
}

/// `sinfo` or `squeue` without the user's own filters, which would hide partitions or jobs.
fn unfiltered(program: &str) -> Command {
    let mut command = Command::new(program);
    let prefix = format!("{}_", program.to_uppercase());
    for (name, _) in std::env::vars_os().filter(|(name, _)| name.as_encoded_bytes().starts_with(prefix.as_bytes())) {
        command.env_remove(name);
    }
    command
}

/// The user's jobs whose names begin with `prefix`. It waits for those that are just saving their checkpoints.
pub fn queue(prefix: &str) -> Result<Vec<Entry>> {
    let mut squeue = unfiltered("squeue");
    squeue.args(["--me", "--all", "--array", "--noheader", "--format=%F %K %T %j"]);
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
    /// Submits these tasks, of which at most `throttle` run at a time, and gives their job's number.
    pub fn array(&self, tasks: &str, throttle: Option<u32>) -> Result<String> {
        let throttle = throttle.map_or(String::new(), |most| format!("%{most}"));
        let log = self.work.file_name("%a", "log");
        self.submit(Some(format!("--array={tasks}{throttle}")), &log, "task").map_err(|error| {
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
    let pattern: Vec<u8> = escaped.chain(format!("/{name}").into_bytes()).collect();
    #[cfg(unix)]
    return std::os::unix::ffi::OsStringExt::from_vec(pattern);
    #[cfg(not(unix))]
    return String::from_utf8_lossy(&pattern).into_owned().into();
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
