# Functions left uncovered on purpose. A deferral lapses when the function's body changes.
deferred:
  - reason: uncovered at init
    points:
      - "limiter/limiter.go#Limiter.Reset@0123456789abcdef0123"
