version: "2"
linters:
  enable: [errorlint, misspell, unconvert, unparam, wastedassign, usestdlibvars, copyloopvar, intrange]
  exclusions:
    presets: [std-error-handling]
  settings:
    misspell:
      ignore-rules: [rigour]
formatters:
  enable: [gofmt]
