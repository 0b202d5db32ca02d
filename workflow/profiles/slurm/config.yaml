# Slurm, through snakemake-executor-plugin-slurm. See docs/workflow.md.
executor: slurm
# Where accounting is off, sacct never reports that a job has ended.
slurm-status-command: squeue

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
