//! The batch script that the tasks and the last job share.

use super::{Args, work::Work};
use crate::Result;
use std::{env, ffi::OsStr};

/// Slurm's warning goes to this shell alone, but its SIGTERM to every process, and passing that on would be the
/// second signal that quits without saving.
const TRAPS: &str = "trap 'woken=1; late=1; kill $!' USR1\ntrap 'woken=1' TERM";

/// The variables by which programs and libraries are found. Under `SBATCH_EXPORT=NONE` a job inherits none.
const SEARCH_PATHS: [&str; 2] = ["PATH", "LD_LIBRARY_PATH"];
const PLACES: [&str; 2] = ["SPHERULE_OIDN", "CONDA_PREFIX"];

/// The rest of a task, once its render has begun.
const SUPERVISE: &str = r#"while woken=; wait $!; status=$?; [ "$woken" ]; do :; done
if [ "$late" ] && [ $status != 0 ]; then
    echo "stopped before the time limit" >&2
    [ "${SLURM_RESTART_COUNT:-0}" -lt $requeues ] && scontrol requeue "${SLURM_ARRAY_JOB_ID}_$task"
fi
exit $status
"#;

/// Users' text appears only as quoted words, and never in a comment or an `#SBATCH` line.
pub fn write(args: &Args, work: &Work, cpus: u32) -> Result<Vec<u8>> {
    let tasks = work.tasks;
    let key = work.key();
    let mut script = format!(
        "#!/bin/sh\n\
         #SBATCH --nodes=1 --ntasks=1 --cpus-per-task={cpus}\n\
         #SBATCH --signal=B:USR1@60 --requeue --open-mode=append\n\
         task=$SLURM_ARRAY_TASK_ID requeues={} late=\n",
        args.requeues
    )
    .into_bytes();
    let here = env::current_dir()?;
    let program = crate::cli::program()?;
    for (name, path) in [("here", &here), ("spherule", &program), ("output", &work.output), ("folder", &work.folder)] {
        script.extend([name.as_bytes(), b"=", &quoted([path]), b"\n"].concat());
    }
    for name in SEARCH_PATHS.into_iter().chain(PLACES) {
        let Some(value) = env::var_os(name).filter(|value| !value.is_empty()) else { continue };
        let of_node = if SEARCH_PATHS.contains(&name) { format!("${{{name}:+:${name}}}") } else { String::new() };
        script.extend(
            [name.as_bytes(), b"=", &quoted([value]), format!("{of_node}; export {name}\n").as_bytes()].concat(),
        );
    }
    let mut words = args.render.words(&["output", "threads", "quiet"]);
    // They must be the last `--set`s, and no option may follow a `--`.
    let end = words.iter().position(|word| word == "--").unwrap_or(words.len());
    words.splice(end..end, work.override_for_output.map(|change| format!("--set={change}").into()));
    script.extend([b"role=$1\nset -- ", &quoted(words)[..], b"\n"].concat());

    let threads = args.render.machine.threads.map_or("${SLURM_CPUS_ON_NODE:-1}".into(), |threads| threads.to_string());
    let file = |extension| format!("\"$folder/{}\"", work.file_name("$task", extension));
    let share = if work.plan.piece_count().is_some() { "\"$output\"".into() } else { file("part") };
    let checkpoint = file("checkpoint");
    let commands = format!(
        r#"threads={threads}
cd "$here" || exit

if [ "$role" = finish ]; then
    trap '' USR1
    exec "$spherule" submit --finish={key} --tasks={tasks} --threads="$threads" --output="$output" "$@"
fi

{TRAPS}
"$spherule" render --shard="$task/{tasks}" --threads="$threads" \
    --checkpoint={checkpoint} --output={share} "$@" &
{SUPERVISE}"#
    );
    Ok([script, commands.into_bytes()].concat())
}

/// Words as a shell must be given them.
pub fn quoted(words: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Vec<u8> {
    let words: Vec<_> = words.into_iter().collect();
    shlex::bytes::try_join(words.iter().map(|word| word.as_ref().as_encoded_bytes())).expect("no argument holds a NUL")
}
