package main

import (
	"fmt"
	"net/http"
	"time"

	"github.com/tidwall/gjson"
)

var anthropic = provider{
	path: "/v1/messages", result: `"tool_result"`,
	setUp: func(url string) (map[string]string, []string) {
		login := object{"claudeAiOauth": object{
			"accessToken": "mock-access", "refreshToken": "mock-refresh", "expiresAt": time.Now().Add(24 * time.Hour).UnixMilli(),
			"scopes": []string{"user:inference", "user:profile"}, "subscriptionType": "max",
		}}
		return map[string]string{".claude/.credentials.json": encode(login)},
			[]string{"ANTHROPIC_BASE_URL=" + url, "CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC=1", "CLAUDE_CODE_MAX_RETRIES=1"}
	},
	hooked: func(string) (args, env []string) { return nil, nil },
	answer: func(w http.ResponseWriter, request gjson.Result, m move) {
		block, delta, stop := object{"type": "text", "text": ""}, object{"type": "text_delta", "text": m.say}, "end_turn"
		if tool, input := m.call("Bash", "command", "Read", "Write", "file_path"); tool != "" {
			block = object{"type": "tool_use", "id": newID("toolu_"), "name": tool, "input": object{}}
			delta, stop = object{"type": "input_json_delta", "partial_json": encode(input)}, "tool_use"
		}
		stream(w,
			object{"type": "message_start", "message": object{
				"id": newID("msg_"), "type": "message", "role": "assistant", "model": request.Get("model").String(), "content": []object{},
				"usage": object{"input_tokens": freshTokens, "cache_read_input_tokens": cachedTokens, "output_tokens": 1},
			}},
			object{"type": "content_block_start", "index": 0, "content_block": block},
			object{"type": "content_block_delta", "index": 0, "delta": delta},
			object{"type": "content_block_stop", "index": 0},
			object{"type": "message_delta", "delta": object{"stop_reason": stop}, "usage": object{"output_tokens": outputTokens}},
			object{"type": "message_stop"})
	},
	refuse: func(m move, header http.Header) object {
		if !m.reset.IsZero() {
			header.Set("anthropic-ratelimit-unified-status", "rejected")
			header.Set("anthropic-ratelimit-unified-representative-claim", "five_hour")
			header.Set("anthropic-ratelimit-unified-reset", fmt.Sprint(m.reset.Unix()))
		}
		kind := map[int]string{401: "authentication_error", 429: "rate_limit_error", 503: "overloaded_error"}[m.refusal]
		return object{"type": "error", "error": object{"type": kind, "message": "The mock refuses."}}
	},
}
