# aider
program: aider
args:
  - --message-file=/dev/stdin
  - --yes-always
  - --no-pretty
  - --no-stream
  - --no-fancy-input
  - --no-auto-commits
  - --no-dirty-commits
  - --no-gitignore
  - --no-detect-urls
  - --no-check-update
  - --no-show-release-notes
  - --no-show-model-warnings
  # These would otherwise leave files in the candidate.
  - --chat-history-file=/dev/null
  - --input-history-file=/dev/null
  - --map-tokens=0
read_only: [--chat-mode, ask]
model: [--model, "{model}"]
env: {COLUMNS: "10000", PYTHONUNBUFFERED: "1"} # or it wraps lines, and holds them back

folders: [$HOME/.aider, $HOME/.aider.conf.yml]
keys: [ANTHROPIC_API_KEY, OPENAI_API_KEY, GEMINI_API_KEY]
login:
  fix: set the API key of the model's provider

# It prints prose, and exits with 0 after a failure. A line of tokens follows every
# answer of the model, so an error that the model only quotes is cleared.
events:
  - line: '(?s)^(?P<all>.*)'
    doing: [all]
    text: all
    append: true
  - line: '^(?P<error>litellm\.\w+(Error|Timeout)\b.*)'
    error: [error]
  - line: '^Tokens: (?P<sent>[\d.,]+[kM]?) sent,.* (?P<received>[\d.,]+[kM]?) received\.'
    ok: true
    count: {input: [sent], output: [received]}
  - line: '^(Tokens: .* )?Cost: \$(?P<cost>[\d.]+) message'
    count: {dollars: [cost]}

errors:
  unstartable: [NotFoundError, LLM Provider NOT provided]
  logged_out: [AuthenticationError, PermissionDeniedError]
  limited: [RateLimitError]
  transient: [APIConnectionError, InternalServerError, ServiceUnavailableError, Timeout]
