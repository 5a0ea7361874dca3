# Claude Code
program: claude
# Partial messages carry the count of output tokens, and show life during a long answer.
args: [-p, --output-format, stream-json, --verbose, --include-partial-messages, --no-session-persistence]
edit: [--dangerously-skip-permissions]
# Safe mode, or hooks that the candidate added would run inside its own review.
read_only: [--safe-mode, --permission-mode, dontAsk, --tools, "Read,Grep,Glob", --strict-mcp-config]
model: [--model, "{model}"]
budget: [--max-budget-usd, "{dollars}"]
env: {DISABLE_AUTOUPDATER: "1"}
sandboxed:
  env: {IS_SANDBOX: "1"} # or it refuses to edit as root

folders: ["${CLAUDE_CONFIG_DIR:-$HOME/.claude}", $HOME/.claude.json]
keys: [ANTHROPIC_API_KEY, ANTHROPIC_AUTH_TOKEN, CLAUDE_CODE_OAUTH_TOKEN]
login:
  file: ${CLAUDE_CONFIG_DIR:-$HOME/.claude}/.credentials.json
  renews: [accessToken, refreshToken, expiresAt, refreshTokenExpiresAt]
  fix: run `claude auth login`, or set ANTHROPIC_API_KEY
billing:
  - {env: CLAUDE_CODE_USE_BEDROCK, says: Amazon Bedrock}
  - {env: CLAUDE_CODE_USE_VERTEX, says: Google Vertex AI}
  - {env: CLAUDE_CODE_USE_FOUNDRY, says: Microsoft Foundry}
  - {env: ANTHROPIC_AUTH_TOKEN, says: the token in ANTHROPIC_AUTH_TOKEN}
  - {file: "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json", has: env.ANTHROPIC_AUTH_TOKEN, says: the token in its settings.json}
  - {file: "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json", has: env.ANTHROPIC_API_KEY, says: the API key in its settings.json}
  - {env: ANTHROPIC_API_KEY, says: the API key in ANTHROPIC_API_KEY}
  - {file: "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/settings.json", has: apiKeyHelper, says: the API key from its apiKeyHelper}
  - {env: CLAUDE_CODE_OAUTH_TOKEN, says: the subscription in CLAUDE_CODE_OAUTH_TOKEN, subscription: true}
  - {file: "${CLAUDE_CONFIG_DIR:-$HOME/.claude}/.credentials.json", has: claudeAiOauth.accessToken, says: your Claude subscription, subscription: true}
  - {file: "${CLAUDE_CONFIG_DIR:-$HOME}/.claude.json", has: primaryApiKey, says: the API key of your Console login}

price: {input: 3, output: 15}
events:
  - when: {type: assistant}
    ok: true
    doing: [message.content.0.text, message.content.0.name, message.content.0.input.file_path, message.content.0.input.command]
    count:
      key: message.id
      input: [message.usage.input_tokens, message.usage.cache_creation_input_tokens]
      cached: [message.usage.cache_read_input_tokens]
  - when: {type: stream_event, event.type: message_delta}
    count: {output: [event.usage.output_tokens]}
  - when: {type: system, subtype: api_retry}
    doing: [subtype, error_status, error]
    error: [error_status, error]
  - when: {type: rate_limit_event, rate_limit_info.status: rejected}
    reset: rate_limit_info.resetsAt
  - when: {type: result, is_error: "false"}
    ok: true
    text: result
  - when: {type: result, is_error: "true"}
    error: [api_error_status, result, errors]
  - when: {type: result}
    end: true
    count:
      total: true
      input: ["modelUsage.@values.#.inputTokens", "modelUsage.@values.#.cacheCreationInputTokens"]
      cached: ["modelUsage.@values.#.cacheReadInputTokens"]
      output: ["modelUsage.@values.#.outputTokens"]
      dollars: [total_cost_usd]

errors:
  unstartable: [root/sudo privileges, "^error: (unknown )?option", '^404\b', issue with the selected model]
  over_budget: [maximum budget]
  logged_out: ['^40[13]\b', authentication_failed, Not logged in, Invalid API key, Please run /login, OAuth (token|session) (has )?(expired|revoked)]
  limited: ['^429\b', rate_limit, billing_error, hit your .*limit, Credit balance is too low]
  transient: ['^5\d\d\b', overloaded, server_error, '^API Error: .*(connect|reach|network|stream)', ECONN, ENOTFOUND, EAI_AGAIN, timed out]
resets: ['resets (?P<at>[^(·]*[ap]m)']
