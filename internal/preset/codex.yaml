# Codex CLI
program: codex
args: [exec, --json, --skip-git-repo-check, --ephemeral]
edit: [--dangerously-bypass-approvals-and-sandbox]
read_only: [--sandbox, read-only]
sandboxed:
  read_only: [--dangerously-bypass-approvals-and-sandbox] # its own sandbox may not start inside another, and it could then read nothing
model: [--model, "{model}"]

folders: ["${CODEX_HOME:-$HOME/.codex}"]
keys: [CODEX_API_KEY, OPENAI_API_KEY]
login:
  file: ${CODEX_HOME:-$HOME/.codex}/auth.json
  renews: [id_token, access_token, refresh_token, last_refresh]
  fix: run `codex login`, or set CODEX_API_KEY
billing:
  - {env: CODEX_API_KEY, says: the API key in CODEX_API_KEY}
  - {file: "${CODEX_HOME:-$HOME/.codex}/auth.json", has: tokens.access_token, says: your ChatGPT subscription, subscription: true}
  - {file: "${CODEX_HOME:-$HOME/.codex}/auth.json", has: OPENAI_API_KEY, says: the API key of its login}

events:
  - when: {type: item.started, item.type: command_execution}
    ok: true
    doing: [item.command]
  - when: {type: item.completed, item.type: file_change}
    ok: true
    doing: ["item.changes.#.path"]
  - when: {type: item.completed, item.type: agent_message}
    ok: true
    doing: [item.text]
    text: item.text
  - when: {type: error} # often only a reconnection
    doing: [message]
    error: [message]
  - when: {type: turn.failed}
    error: [error.message]
    end: true
  - when: {type: turn.completed}
    ok: true
    end: true
    count:
      total: true
      input: [usage.input_tokens, -usage.cached_input_tokens]
      cached: [usage.cached_input_tokens]
      output: [usage.output_tokens]

errors:
  unstartable: ["error: unexpected argument", Error loading config, status 404, model_not_found, model is not supported]
  logged_out: ['status:? 40[13]', Missing environment variable, (log|sign) in again]
  limited: [hit your usage limit, Quota exceeded, out of credits, spend cap, 'status:? 429', Rate limit reached]
  transient: ['status:? 5\d\d', at capacity, high demand, stream disconnected, error sending request, Connection failed, Reconnecting, timed out]
resets: ['try again at (?P<at>[^.]*[AP]M)', 'try again in (?P<in>[\d.hms]*[hms])']
