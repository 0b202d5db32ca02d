usage:
  mandatory-flags:
    desc: >-
      Run the workflow in a clone of the repository, inside the environment of its environment.yml.
      The rules call the prgraph library, which that environment installs from the clone.
    flags: ""
  # One environment serves all rules, and is created before Snakemake starts.
  software-stack-deployment:
    conda: false
  report: true
