version: "2"
linters:
  enable: [errorlint, misspell, unconvert, unparam, wastedassign, usestdlibvars, copyloopvar, intrange, revive]
  exclusions:
    presets: [std-error-handling]
    rules:
      - {path: (^|/)internal/, linters: [revive]}
  settings:
    revive: # the library documents all that it exports
      rules: [{name: package-comments}, {name: exported, arguments: [disable-stuttering-check]}]
    misspell:
      ignore-rules: [rigour]
formatters:
  enable: [gofmt]
