# yaml-language-server: $schema=../../schema/claims.json
claims:
  - id: controller-ends
    kind: guard
    says: Every history of vectors ends.
    test: ./controller TestEveryHistoryEnds
    traps:
      - traps/controller.patch
  - id: admission-refuses
    kind: guard
    says: A goal is admitted only if every assertion is probeable.
    test: ./admission TestVerdicts
    traps:
      - traps/admission.patch
  - id: claims-digest
    kind: guard
    says: Any change to the owner's files changes the contract's digest.
    test: ./claims TestDigest
    traps:
      - traps/claims.patch
  - id: world-boundary
    kind: guard
    says: No spelling of a path, and no link, gets past the boundary.
    test: ./world TestBoundary
    traps:
      - traps/world.patch
  - id: job-hides
    kind: guard
    says: A job sees neither the user's keys nor recurve's state.
    test: ./world/job TestKeysAndStateAreHidden
    traps:
      - traps/job.patch
  - id: actor-echo
    kind: guard
    says: An echo of the prompt is not an agent's reply.
    test: ./actor TestEchoIsNoReply
    traps:
      - traps/actor.patch
  - id: frontier-unmeasurable
    kind: guard
    says: A function that cannot be measured stays on the frontier.
    test: ./frontier TestClassify
    traps:
      - traps/frontier.patch
  - id: fidelity-scan
    kind: guard
    says: The scan finds each way in which a change weakens or detects the tests.
    test: ./fidelity TestScan
    traps:
      - traps/fidelity.patch
  - id: sense-referee
    kind: guard
    says: Tests, their data and their helpers are closed to agents.
    test: ./sense TestRefereeOfGo
    traps:
      - traps/sense.patch
  - id: explore-calibrates
    kind: guard
    says: No falsifier counts until it has killed its decoy.
    test: ./explore TestNoSurvivalWithoutAKilledDecoy
    traps:
      - traps/explore.patch
  - id: loop-records
    kind: guard
    says: The run's branch moves only once the move is on record.
    test: . TestBranchMovesOnlyOnRecord
    traps:
      - traps/loop.patch
