claims:
  - id: LIM-2
    kind: never
    says: One client never uses up another's allowance.
    probe: probes/isolation.sh
    needs: [LIM-1]
    weight: 3
    optional: true
    timeout: 30s
    scope: ["limiter/**"]
    see: [limiter/limiter.go]
    asserts: [A1]
    owner: ana
    inputs: ["**/*.go"]
    network: true
    traps: [probes/isolation.sh]
    oracle_waiver: needs Redis
  - id: LIM-1
    says: The 101st request in a minute gets 429.
    test: ./limiter TestOverLimit
  - {id: vet, kind: guard, says: go vet finds nothing., run: go vet ./...}
