# Written by recurve. Do not edit.
version: 1
claims:
  changed-checkout:
    closed: true
    seen_red: the trap traps/commit-moves-head.patch
    check: b8f7181d2ef0369c7806d5a79247e028
  false-success:
    closed: true
    seen_red: the trap traps/success-reuses-results.patch
    check: d751bddf95baf8bb12d142c6817ef320
  no-word-lost:
    seen_red: failed before the work
    check: 5831ac7afd054cad6b11dd3a11c63991
