#!/bin/sh
# Stands in for the Slurm command that it is linked as. Jobs stay in the file `queue` until a test runs them.
cd "${0%/*}" || exit
command=${0##*/}
[ "$1" = --version ] && exit
[ -e "$command.fails" ] && { echo "$command: error: refused by the mock" >&2; exit 1; }
case $command in
sinfo) printf '%s\n' 'short* 2 UNLIMITED' 'short* 3 UNLIMITED' 'long 64 UNLIMITED' 'shared 64 5' | grep "^$SINFO_PARTITION" ;;
squeue) cat queue ;;
scontrol) echo "$*" >>scontrol.calls ;;
scancel) grep -v "^$2 " queue >queue.new; mv queue.new queue ;;
sbatch)
    job=1 tasks=N/A quiet=
    while [ -e $job.arguments ]; do job=$((job + 1)); done
    printf '%s\0' "$@" >$job.arguments
    for argument; do
        case $argument in
        --job-name=*) name=${argument#*=} ;;
        --qui* | -Q* | -[A-Z]Q*) quiet=1 ;;
        --array=*) tasks=$(for run in $(echo "${argument#*=}" | sed 's/%.*//; s/,/ /g'); do seq "${run%-*}" "${run#*-}"; done) ;;
        */job.sh) cp "$argument" $job.script ;;
        esac
    done
    for task in $tasks; do echo "$job $task PENDING $name" >>queue; done
    [ "$quiet" ] || echo "$job;cluster"
    ;;
esac
