# yaml-language-server: $schema=../../schema/claims.json
claims:
  - id: no-word-lost
    says: Whatever a goal holds, each of its words is shown in an assertion or in an aside.
    probe: probes/no-word-lost.sh
    optional: true
