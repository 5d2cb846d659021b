keep-going: true
rerun-incomplete: true
show-failed-logs: true
# It follows the rules' priorities, which put Figure 4's timings last, and needs no solver.
scheduler: greedy
resources:
  downloads: 4
