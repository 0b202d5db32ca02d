#!/usr/bin/env bash
# Prints running, success or failed for a job id, from whichever of Slurm, LSF, SGE and PBS is installed.
#
# A job that has ended without a verdict is reported as a success, because Snakemake then looks for its
# outputs and fails it if one is missing. A scheduler that does not answer leaves the job running.
job=${1%%;*}

has() { command -v "$1" >/dev/null; }

if has squeue; then
    case $(squeue --noheader --states=all --format=%T --jobs="$job" 2>&1) in
        COMPLETED | *"Invalid job id"* | "") echo success ;;
        BOOT_FAIL | CANCELLED | DEADLINE | FAILED | NODE_FAIL | OUT_OF_MEMORY | PREEMPTED | TIMEOUT) echo failed ;;
        *) echo running ;;
    esac
elif has bjobs; then
    case $(bjobs -noheader -o stat "$job" 2>&1) in
        DONE* | *"is not found"*) echo success ;;
        EXIT*) echo failed ;;
        *) echo running ;;
    esac
elif has qconf; then
    case $(qstat -j "$job" 2>&1) in
        *"do not exist"*) echo success ;;
        *"error reason"*) echo failed ;;
        *) echo running ;;
    esac
elif has qstat; then
    case $(qstat -f "$job" 2>&1) in
        *"Unknown Job"* | *"Job has finished"* | *"job_state = "[CF]*) echo success ;;
        *) echo running ;;
    esac
else
    echo "status.sh found none of squeue, bjobs and qstat; add your scheduler to $0" >&2
    exit 1
fi
