# yaml-language-server: $schema=../../schema/claims.json
claims:
  - id: measurements-decide
    kind: guard
    says: Only measurements decide. Neither an agent nor a prover can make a claim GREEN.
    test: . TestOnlyMeasurementsDecide
    traps:
      - traps/prover-closes-claims.patch
  - id: seen-to-fail
    kind: guard
    says: A check counts once it has been seen to fail.
    test: . TestACheckCountsOnceItHasFailed
    traps:
      - traps/unseen-check-counts.patch
  - id: unmeasured-is-no-pass
    kind: guard
    says: What could not be measured never passes.
    test: . TestWhatCannotBeMeasuredDoesNotPass
    traps:
      - traps/killed-check-passes.patch
  - id: false-success
    kind: never
    says: A run never ends in STOP-SUCCESS while a claim is unmet.
    test: . TestNoFalseSuccess
    traps:
      - traps/success-reuses-results.patch
  - id: changed-checkout
    kind: never
    says: A run never changes the user's files, index, HEAD, stash or configuration.
    test: . TestARunLeavesTheCheckoutAlone
    traps:
      - traps/commit-moves-head.patch
