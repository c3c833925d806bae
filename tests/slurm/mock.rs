//! A Slurm whose jobs run when a test says so.

use crate::site::{AWKWARD, Site, ended};
use std::{
    fs,
    ops::Deref,
    os::unix::{fs::symlink, process::CommandExt},
    path::PathBuf,
    process::{Child, Command, Stdio},
};

pub struct Mock {
    site: Site,
    pub state: PathBuf,
}

impl Deref for Mock {
    type Target = Site;

    fn deref(&self) -> &Site {
        &self.site
    }
}

impl Mock {
    pub fn new() -> Self {
        let mut site = Site::named(AWKWARD);
        let state = site.root.path().join("slurm");
        fs::create_dir(&state).unwrap();
        fs::write(state.join("queue"), "").unwrap();
        for command in ["sbatch", "squeue", "sinfo", "scancel", "scontrol"] {
            symlink(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/slurm/mock.sh"), state.join(command)).unwrap();
        }
        site.path = [state.as_os_str(), ":".as_ref(), &site.path].into_iter().collect();
        Self { site, state }
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.state.join(name)).unwrap_or_default()
    }

    /// The queue in order, as `JOB_TASK`, or `JOB` for a last job.
    pub fn queue(&self) -> Vec<String> {
        self.read("queue").lines().map(id_of).collect()
    }

    pub fn arguments(&self, job: &str) -> Vec<String> {
        self.read(&format!("{job}.arguments")).split_terminator('\0').map(String::from).collect()
    }

    /// Takes an entry off the queue.
    pub fn cancel(&self, id: &str) {
        let queue = self.read("queue");
        let rest: String = queue.split_inclusive('\n').filter(|line| id_of(line) != id).collect();
        assert_ne!(rest, queue, "{id} is not queued");
        fs::write(self.state.join("queue"), rest).unwrap();
    }

    /// Starts an entry's script on three CPUs, in another folder, in a process group of its own and with none of the
    /// user's environment, as under `SBATCH_EXPORT=NONE`.
    pub fn start(&self, id: &str, restarts: u32) -> Child {
        let (job, task) = id.split_once('_').unwrap_or((id, ""));
        let mut shell = Command::new("/bin/sh");
        shell.env_clear();
        shell.arg(self.state.join(format!("{job}.script"))).args(self.arguments(job).last());
        shell.envs([("SLURM_ARRAY_JOB_ID", job), ("SLURM_ARRAY_TASK_ID", task), ("SLURM_CPUS_ON_NODE", "3")]);
        shell.env("SLURM_RESTART_COUNT", restarts.to_string()).env("PATH", "/usr/bin:/bin").current_dir(&self.state);
        shell.process_group(0).stderr(Stdio::piped()).spawn().unwrap()
    }

    /// The log of an entry that ends with `status`.
    #[track_caller]
    pub fn run(&self, id: &str, status: i32) -> String {
        self.cancel(id);
        ended(status, self.start(id, 0).wait_with_output().unwrap())
    }

    /// The logs of all that is queued.
    #[track_caller]
    pub fn run_all(&self) -> String {
        self.queue().iter().map(|id| self.run(id, 0)).collect()
    }
}

fn id_of(line: &str) -> String {
    line.split(' ').take(2).filter(|&word| word != "N/A").collect::<Vec<_>>().join("_")
}
