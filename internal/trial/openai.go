package main

import (
	"encoding/base64"
	"fmt"
	"io"
	"net/http"
	"strings"
	"time"

	"github.com/tidwall/gjson"
)

const codexConfig = `model = "mock-model"
model_provider = "mock"
check_for_update_on_startup = false
chatgpt_base_url = "%[1]s"
analytics.enabled = false
[model_providers.mock]
name = "mock"
base_url = "%[1]s/v1"
wire_api = "responses"
requires_openai_auth = true
request_max_retries = 0
stream_max_retries = 1
`

var openAI = provider{
	path: "/responses", result: `"function_call_output"`,
	setUp: func(url string) (map[string]string, []string) {
		return map[string]string{".codex/config.toml": fmt.Sprintf(codexConfig, url)}, []string{"CODEX_API_KEY=mock-key"}
	},
	login: func(url string) (map[string]string, []string) {
		old := webToken(time.Now().Add(-time.Hour))
		login := object{"last_refresh": "2020-01-01T00:00:00Z", "tokens": object{"id_token": old, "access_token": old, "refresh_token": "mock-refresh", "account_id": "mock"}}
		return map[string]string{".codex/config.toml": fmt.Sprintf(codexConfig, url), ".codex/auth.json": encode(login)},
			[]string{"CODEX_REFRESH_TOKEN_URL_OVERRIDE=" + url + "/oauth/token"}
	},
	hooked: func(repo string) (args, env []string) {
		return []string{"--model", "gpt-5.5", "--dangerously-bypass-hook-trust", "--config", fmt.Sprintf(`projects={%q={trust_level="trusted"}}`, repo)}, nil
	},
	answer: func(w http.ResponseWriter, request gjson.Result, m move) {
		id, item := newID("resp_"), object{"type": "message", "id": newID("msg_"), "role": "assistant", "content": []object{{"type": "output_text", "text": m.say}}}
		if m.read != "" {
			m.run = "cat " + m.read
		}
		// Only some models are given the tool for patches. The others reach it through the shell.
		if patch := "*** Begin Patch\n*** Add File: " + m.write + "\n+" + written + "*** End Patch\n"; m.write != "" && strings.Contains(request.Raw, `"name":"apply_patch"`) {
			item = object{"type": "custom_tool_call", "call_id": newID("call_"), "name": "apply_patch", "input": patch}
		} else if m.write != "" {
			m.run = "apply_patch <<'EOF'\n" + patch + "EOF\n"
		}
		if m.run != "" {
			item = object{"type": "function_call", "call_id": newID("call_"), "name": "exec_command", "arguments": encode(object{"cmd": m.run})}
		}
		stream(w,
			object{"type": "response.created", "response": object{"id": id}},
			object{"type": "response.output_item.done", "item": item},
			object{"type": "response.completed", "response": object{"id": id, "usage": object{
				"input_tokens": freshTokens + cachedTokens, "input_tokens_details": object{"cached_tokens": cachedTokens},
				"output_tokens": outputTokens, "total_tokens": freshTokens + cachedTokens + outputTokens,
			}}})
	},
	refuse: func(m move, _ http.Header) object {
		if !m.reset.IsZero() {
			return object{"error": object{"type": "usage_limit_reached", "message": "The mock refuses.", "plan_type": "plus", "resets_at": m.reset.Unix()}}
		}
		return object{"error": object{"message": "The mock refuses."}}
	},
}

// webToken is an unsigned JSON web token.
func webToken(expiry time.Time) string {
	part := func(o object) string { return base64.RawURLEncoding.EncodeToString([]byte(encode(o))) }
	return part(object{"alg": "none"}) + "." + part(object{
		"exp": expiry.Unix(), "https://api.openai.com/auth": object{"chatgpt_plan_type": "plus", "chatgpt_account_id": "mock"},
	}) + ".mock"
}

// chat is opencode, through the chat completions that most providers offer.
var chat = provider{
	model: "mock/model", path: "/chat/completions", result: `"tool_call_id"`,
	setUp: func(url string) (map[string]string, []string) {
		config := object{"provider": object{"mock": object{
			"npm": "@ai-sdk/openai-compatible", "options": object{"baseURL": url + "/v1", "apiKey": "mock-key"},
			"models": object{"model": object{"cost": object{"input": 3, "output": 15, "cache_read": 0.3}}},
		}}}
		return nil, []string{"OPENCODE_CONFIG_CONTENT=" + encode(config), "OPENCODE_DISABLE_MODELS_FETCH=1"}
	},
	answer: func(w http.ResponseWriter, _ gjson.Result, m move) {
		delta, stop := object{"role": "assistant", "content": m.say}, "stop"
		if tool, args := m.call("bash", "command", "read", "write", "filePath"); tool != "" {
			call := object{"name": tool, "arguments": encode(args)}
			delta, stop = object{"role": "assistant", "tool_calls": []object{{"index": 0, "id": newID("call_"), "type": "function", "function": call}}}, "tool_calls"
		}
		stream(w, object{"choices": []object{{"index": 0, "delta": delta}}},
			object{"choices": []object{{"index": 0, "delta": object{}, "finish_reason": stop}}, "usage": object{
				"prompt_tokens": freshTokens + cachedTokens, "prompt_tokens_details": object{"cached_tokens": cachedTokens}, "completion_tokens": outputTokens,
			}})
		_, _ = io.WriteString(w, "data: [DONE]\n\n")
	},
	refuse: func(m move, header http.Header) object {
		if m.reset.IsZero() {
			return object{"error": object{"message": http.StatusText(m.refusal)}}
		}
		header.Set("Retry-After", fmt.Sprint(int(time.Until(m.reset).Seconds())+1))
		return object{"error": object{"type": "rate_limit_exceeded", "message": "Rate limit reached."}}
	},
}
