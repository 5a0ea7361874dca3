version: 1
agents:
  builder: ./build
  author: ./write
  adversary: ./attack
setup: npm ci
env:
  GOFLAGS: -tags=integration
carry: [node_modules]
protect: ["deploy/**"]
unprotect: [Makefile]
new_code: pinned
limits: {cycles: 5, hours: 1.5, dollars: 20, patience: 3, pivots: 0, turn: 20m, attacks: 1}
