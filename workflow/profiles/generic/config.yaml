# Any scheduler, through snakemake-executor-plugin-cluster-generic. See docs/workflow.md.
executor: cluster-generic
cluster-generic-status-cmd: status.sh

# Keep one pair. The submit line must print the job's id and nothing else.
# Slurm
cluster-generic-submit-cmd: >-
  mkdir -p .snakemake/cluster && sbatch --parsable --output=.snakemake/cluster/%j.log
  --cpus-per-task={threads} --mem={resources.mem_mb} --time={resources.runtime}
cluster-generic-cancel-cmd: scancel

# PBS Professional and OpenPBS
# cluster-generic-submit-cmd: >-
#   mkdir -p .snakemake/cluster && qsub -V -j oe -o .snakemake/cluster/
#   -l select=1:ncpus={threads}:mem={resources.mem_mb}mb -l walltime=$(({resources.runtime} * 60))
# cluster-generic-cancel-cmd: qdel

# SGE. It counts memory per slot, and `smp` stands for your site's parallel environment.
# cluster-generic-submit-cmd: >-
#   mkdir -p .snakemake/cluster && qsub -terse -V -cwd -j y -o .snakemake/cluster/ -pe smp {threads}
#   -l mem_free=$(({resources.mem_mb} / {threads}))M -l h_rt=$(({resources.runtime} * 60))
# cluster-generic-cancel-cmd: qdel

# LSF. It prints "Job <id> is submitted...", so a function cuts out the id, and fails if there is none.
# cluster-generic-submit-cmd: >-
#   submit() {{ reply=$(bsub "$@") && expr "$reply" : '.*Job <\([0-9][0-9]*\)> is submitted'; }};
#   mkdir -p .snakemake/cluster && submit -o .snakemake/cluster/%J.log
#   -n {threads} -R 'span[hosts=1]' -M {resources.mem_mb}MB -W {resources.runtime}
# cluster-generic-cancel-cmd: bkill

# At most this many submissions wait or run at once.
jobs: 100
# The most that one submission asks for. Keep it within a node, or the submission waits for ever.
cores: 4
# Downloads, tables and figures run on the submitting host.
local-cores: 2

# The n-th attempt asks for n times the memory and runtime of workflow/rules/resources.smk.
retries: 2
keep-going: true
rerun-incomplete: true
latency-wait: 60

# Short jobs share a submission. No member of a group waits for another, so a group cannot wait for itself.
groups:
  - preprocess=corpora
  - text=texts
  - held_out=texts
  - sample=texts
  - gp=short_fits
  - crf=short_fits
  - crf_tuned=short_fits
  - crfsuite=short_fits
  - gp_crf=gp_crfs
  - score=scores
group-components:
  - corpora=20
  - texts=40
  - short_fits=20
  - gp_crfs=4
  - scores=20
