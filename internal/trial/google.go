package main

import (
	"fmt"
	"net/http"
	"time"

	"github.com/tidwall/gjson"
)

var google = provider{
	model: "gemini-2.5-pro", path: ":streamGenerateContent", result: `"functionResponse"`,
	setUp: func(url string) (map[string]string, []string) {
		settings := object{
			"security": object{"auth": object{"selectedType": "gemini-api-key"}},
			"privacy":  object{"usageStatisticsEnabled": false},
			"general":  object{"enableAutoUpdate": false, "enableAutoUpdateNotification": false, "maxAttempts": 2},
		}
		return map[string]string{".gemini/settings.json": encode(settings)}, []string{"GOOGLE_GEMINI_BASE_URL=" + url, "GEMINI_API_KEY=mock-key"}
	},
	hooked: func(string) (args, env []string) {
		return []string{"--model", "gemini-2.5-pro"}, []string{"GEMINI_CLI_TRUST_WORKSPACE=true"}
	},
	answer: func(w http.ResponseWriter, _ gjson.Result, m move) {
		part := object{"text": m.say}
		if tool, args := m.call("run_shell_command", "command", "read_file", "write_file", "file_path"); tool != "" {
			part = object{"functionCall": object{"name": tool, "args": args}}
		}
		stream(w, object{
			"candidates": []object{{"content": object{"role": "model", "parts": []object{part}}, "finishReason": "STOP"}},
			"usageMetadata": object{
				"promptTokenCount": freshTokens + cachedTokens, "cachedContentTokenCount": cachedTokens,
				"candidatesTokenCount": outputTokens, "totalTokenCount": freshTokens + cachedTokens + outputTokens,
			},
		})
	},
	refuse: func(m move, _ http.Header) object {
		failure := object{"code": m.refusal, "message": "The mock refuses.", "status": map[int]string{401: "UNAUTHENTICATED", 429: "RESOURCE_EXHAUSTED", 503: "UNAVAILABLE"}[m.refusal]}
		if !m.reset.IsZero() {
			failure["message"] = fmt.Sprintf("You have exhausted your capacity on this model. Your quota will reset after %s.", time.Until(m.reset).Round(time.Second))
			failure["details"] = []object{{"@type": "type.googleapis.com/google.rpc.QuotaFailure", "violations": []object{{"quotaId": "RequestsPerDay"}}}}
		}
		return object{"error": failure}
	},
}
