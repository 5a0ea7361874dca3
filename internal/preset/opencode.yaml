# opencode
program: opencode
# After a 429 it sleeps, and only its log says so.
args: [run, --format, json, --print-logs, --log-level, ERROR]
edit: [--auto]
read_only: [--pure, --agent, plan]
model: [--model, "{model}"]
env: {OPENCODE_DISABLE_AUTOUPDATE: "1"}

folders:
  - ${XDG_DATA_HOME:-$HOME/.local/share}/opencode
  - ${XDG_STATE_HOME:-$HOME/.local/state}/opencode
  - ${XDG_CONFIG_HOME:-$HOME/.config}/opencode
  - ${XDG_CACHE_HOME:-$HOME/.cache}/opencode
keys: [ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY, GOOGLE_API_KEY, OPENCODE_API_KEY]
login:
  file: ${XDG_DATA_HOME:-$HOME/.local/share}/opencode/auth.json
  renews: [access, refresh, expires]
  fix: run `opencode auth login`, or set the key of the model's provider

events:
  - line: 'message="stream error" .*small=false .*error\.error="?(?P<error>[^"]*)'
    doing: [error]
    error: [error]
    end: true
  - when: {type: step_start}
    ok: true
  - when: {type: text}
    ok: true
    doing: [part.text]
    text: part.text
  - when: {type: tool_use}
    ok: true
    doing: [part.tool, part.state.title]
  - when: {type: step_finish}
    ok: true
    count:
      input: [part.tokens.input, part.tokens.cache.write]
      cached: [part.tokens.cache.read]
      output: [part.tokens.output, part.tokens.reasoning]
      dollars: [part.cost]
  - when: {type: step_finish, part.reason: stop}
    end: true
  - when: {type: error}
    error: [error.data.statusCode, error.name, error.type, error.data.message, error.message]
    end: true

errors:
  unstartable: [ModelNotFound, Model not found, '^404\b']
  logged_out: ['^40[13]\b', ProviderAuthError]
  limited: ['^429\b', rate.limit, usage limit, Too Many Requests, quota]
  transient: ['^5\d\d\b', overloaded, Service Unavailable, Internal Server Error, Gateway, (Unable to|Cannot) connect]
