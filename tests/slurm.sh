#!/usr/bin/env bash
# Runs the toy workflow through each cluster profile on a real one-node Slurm, cancels a job in each run,
# and compares errors.csv with a local run's.
#
# Needs root, `snakemake` with both executor plugins on PATH, and Debian's slurm-wlm, munge and iproute2.
set -euo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)

fail() {
    echo "error: $*" >&2
    exit 1
}

# Everything runs in private namespaces: the network has only loopback, /etc/slurm is covered by a mount
# that nobody else sees, and the kernel ends every daemon and job when this script ends.
if [[ ${1-} != --inside ]]; then
    ((EUID == 0)) || fail "Slurm's daemons need root; run this with sudo, keeping PATH"
    for program in snakemake slurmctld slurmd munged ip unshare; do
        command -v "$program" >/dev/null || fail "$program is not on PATH; see the top of $0"
    done
    work=$(mktemp -d)
    unshare --mount --net --pid --fork --kill-child --mount-proc bash "$0" --inside "$work" &
    trap 'kill -KILL $! 2>/dev/null || true; rm -rf "$work"' EXIT
    wait $!
    exit
fi
work=$2

start_slurm() {
    unset "${!SLURM_@}" "${!SBATCH_@}" "${!SQUEUE_@}"
    ip link set lo up
    # Slurm resolves no name where 127.0.0.1 is the only address.
    ip address add 127.0.0.2/8 dev lo
    chmod 755 "$work"
    mkdir "$work"/{etc,state,spool}
    cat >"$work/etc/slurm.conf" <<CONF
ClusterName=test
SlurmctldHost=localhost(127.0.0.1)
CommunicationParameters=NoCtldInAddrAny,NoInAddrAny
SlurmUser=root
AuthType=auth/munge
AuthInfo=socket=$work/munge.socket
StateSaveLocation=$work/state
SlurmdSpoolDir=$work/spool
SlurmctldPidFile=$work/slurmctld.pid
SlurmdPidFile=$work/slurmd.pid
SlurmctldLogFile=$work/slurmctld.log
SlurmdLogFile=$work/slurmd.log
SlurmdParameters=config_overrides
SchedulerParameters=batch_sched_delay=0,sched_interval=1
MinJobAge=3600
ProctrackType=proctrack/linuxproc
TaskPlugin=task/none
MpiDefault=none
ReturnToService=2
SelectType=select/cons_tres
SelectTypeParameters=CR_Core_Memory
NodeName=localhost NodeAddr=127.0.0.1 CPUs=2 RealMemory=8000
PartitionName=main Nodes=ALL Default=YES State=UP
CONF
    # SLURM_CONF would not reach the srun inside each job.
    mount --bind "$work/etc" /etc/slurm
    mungekey --create --keyfile="$work/munge.key"
    munged --socket="$work/munge.socket" --key-file="$work/munge.key" --pid-file="$work/munged.pid" \
        --log-file="$work/munged.log" --seed-file="$work/munged.seed"
    slurmctld
    slurmd -N localhost
    for _ in {1..60}; do
        [[ $(sinfo --noheader --format=%T 2>/dev/null) == idle ]] && return
        sleep 1
    done
    tail "$work"/slurm*.log >&2
    fail "the Slurm node did not come up"
}

# Arguments: a folder's name, then options for Snakemake. One sample is enough to meet every rule.
toy() {
    timeout 900 snakemake results/toy/tables/errors.csv --snakefile "$root/Snakefile" --directory "$work/$1" \
        --configfile "$root/config/toy.yaml" --config 'languages=[toy]' samples=1 --cores 2 "${@:2}" \
        >"$work/$1.log" 2>&1 && return
    tail -n 60 "$work/$1.log" >&2
    fail "the $1 run failed"
}

# The id and megabytes of each J fit in the given states. One profile names the rule in the job's name and
# the other in its comment.
joint_jobs() {
    squeue --noheader --states="$1" --format='%i %m %j %k %Z' |
        awk -v folder="$work/$profile" '/joint/ && $NF == folder { print $1, $2 + 0 }'
}

check_profile() {
    local profile=$1 job="" memory run
    toy "$profile" --profile "$root/workflow/profiles/$profile" --seconds-between-status-checks 1 "${@:2}" &
    run=$!
    until read -r job memory < <(joint_jobs running); do
        kill -0 "$run" 2>/dev/null || fail "$profile: the run ended with no J fit to cancel"
        sleep 0.3
    done
    scancel "$job"
    wait "$run"

    [[ $(squeue --noheader --states=all --jobs="$job" --format=%T) == CANCELLED ]] ||
        fail "$profile: job $job was not cancelled"
    [[ -n $(joint_jobs completed | awk -v retry=$((2 * memory)) '$2 == retry') ]] ||
        fail "$profile: no retry of job $job asked for twice its $memory MB"
    cmp "$work"/{local,"$profile"}/results/toy/tables/errors.csv ||
        fail "$profile: errors.csv differs from the local run's"
    echo "$profile: job $job was cancelled and retried with more memory; errors.csv equals the local run's"
}

start_slurm
toy local
check_profile slurm --slurm-init-seconds-before-status-checks 1
check_profile generic
