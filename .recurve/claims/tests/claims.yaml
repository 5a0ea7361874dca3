# yaml-language-server: $schema=../../schema/claims.json
# All but the last are what `drill --claim` sets on the mutants of their packages.
claims:
  - id: controller
    kind: guard
    says: The tests of the controller pass.
    test: ./controller
  - id: admission
    kind: guard
    says: The tests of admission pass.
    test: ./admission
  - id: explore
    kind: guard
    says: The tests of explore pass.
    test: ./explore
  - id: boundary
    kind: guard
    says: The tests of the write boundary pass.
    test: "./world ^Test(Boundary|ACrossing.*)$"
  - id: referee
    kind: guard
    says: The tests of the referee's surface, and of the review of a candidate, pass.
    test: "./sense ^Test(Referee|Recipes|Review).*$"
  - id: suite
    kind: guard
    says: Every other test passes.
    test: ./...
    timeout: 30m
