# Gemini CLI
program: gemini
args: [--skip-trust, --output-format, stream-json]
edit: [--approval-mode, yolo]
read_only: [--approval-mode, default] # with no terminal, plan mode approves itself and goes on to edit
model: [--model, "{model}"]

folders: ["${GEMINI_CLI_HOME:-$HOME}/.gemini"]
keys: [GEMINI_API_KEY, GOOGLE_API_KEY]
login:
  file: ${GEMINI_CLI_HOME:-$HOME}/.gemini/oauth_creds.json
  renews: [access_token, refresh_token, id_token, expiry_date]
  fix: set GEMINI_API_KEY, or start `gemini` and log in
billing:
  - file: ${GEMINI_CLI_HOME:-$HOME}/.gemini/settings.json
    has: '[security.auth.selectedType].#(=="oauth-personal")'
    says: your Google login
    subscription: true
  - {env: GOOGLE_GENAI_USE_VERTEXAI, says: Google Vertex AI}
  - {env: GEMINI_API_KEY, says: the API key in GEMINI_API_KEY}

events:
  - when: {type: message, role: assistant}
    ok: true
    doing: [content]
    text: content
    append: true
  - when: {type: tool_use}
    ok: true
    doing: [tool_name, parameters.file_path, parameters.command]
    text: content # it has none: what was said before a tool call is not the final text
  - line: '^(?P<retry>Attempt \d+ failed.*)'
    doing: [retry]
    error: [retry]
  - line: '^Error when talking to Gemini API.*?\.json (?P<cause>.*)' # the result leaves the status out
    error: [cause]
  - line: '^ +message: .*(?P<reset>Your quota will reset after \S+)'
    error: [reset]
    append: true
  - when: {type: result, status: success}
    ok: true
  - when: {type: result, status: error}
    error: [error.message]
    append: true
  - when: {type: result}
    end: true
    count:
      total: true
      input: [stats.input_tokens, -stats.cached]
      cached: [stats.cached]
      output: [stats.total_tokens, -stats.input_tokens] # with its thoughts

errors:
  unstartable: [Unknown argument, ModelNotFound]
  logged_out: [API key not valid, API_KEY_INVALID, UNAUTHENTICATED, PERMISSION_DENIED, FatalAuthenticationError, set an Auth method, must specify the GEMINI_API_KEY, Invalid auth method, Error authenticating]
  limited: [TerminalQuotaError, RESOURCE_EXHAUSTED, exhausted your, exceeded your current quota, status 429]
  transient: [RetryableQuotaError, UNAVAILABLE, overloaded, 'status 5\d\d', '"code": ?5\d\d', fetch failed]
resets: ['reset after (?P<in>[\d.hms]*[hms])', 'retry (in|after) (?P<in>[\d.hms]*[hms])']
