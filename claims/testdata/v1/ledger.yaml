# Written by recurve. Do not edit.
version: 1
claims:
  LIM-1:
    closed: true
    seen_red: on the base
    check: "00112233"
red_guards:
  - vet
skipped_guards:
  - suite/limiter/TestRedis
captured:
  - test: ./limiter TestBurst
    by: adversary
    seen_red: a patch
    trap: captured/burst.patch
