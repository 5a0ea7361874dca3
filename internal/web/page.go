package web

import (
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"encoding/json"
	"fmt"
	"html"
	"io/fs"
	"net/http"
	"strings"

	"github.com/samber/lo"

	"github.com/recurve-go/recurve/internal/account"
	"github.com/recurve-go/recurve/internal/report"
)

//go:embed page/*.js page/*.css page/*.html page/live/*.js page/file/*.js
var sources embed.FS

func joined(patterns ...string) string {
	names := lo.FlatMap(patterns, func(pattern string, _ int) []string { return lo.Must(fs.Glob(sources, pattern)) })
	text := strings.Join(lo.Map(names, func(name string, _ int) string { return string(lo.Must(sources.ReadFile(name))) }), "\n")
	return strings.ReplaceAll(text, "\r\n", "\n") // as a browser does before it takes the hash
}

// assemble makes the page from the scripts that both forms share and those of one folder.
// Its policy lets only that script and that style in, and lets no string become markup.
func assemble(folder, connect, body string) (page []byte, policy string) {
	script := "(() => {\n'use strict';\n" + joined("page/*.js", "page/"+folder+"/*.js") + "})();"
	script = strings.Replace(script, "{{tones}}", string(lo.Must(json.Marshal(report.Tones))), 1)
	style := joined("page/*.css")
	policy = fmt.Sprintf("default-src 'none'; script-src %s; style-src %s; connect-src %s; img-src data:; base-uri 'none'; form-action 'none'; "+
		"require-trusted-types-for 'script'; trusted-types 'none'", hash(script), hash(style), connect)
	parts := strings.NewReplacer("{{policy}}", policy, "{{style}}", style, "{{body}}", body, "{{script}}", script)
	return []byte(parts.Replace(joined("page/page.html"))), policy
}

func hash(text string) string {
	sum := sha256.Sum256([]byte(text))
	return "'sha256-" + base64.StdEncoding.EncodeToString(sum[:]) + "'"
}

// livePage holds nothing of the repository, so it needs no token.
func livePage() http.HandlerFunc {
	page, policy := assemble("live", "'self'", "<noscript>This page needs JavaScript; <code>recurve report</code> does not.</noscript>")
	return func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/html; charset=utf-8")
		w.Header().Set("Content-Security-Policy", policy+"; frame-ancestors 'none'")
		_, _ = w.Write(page)
	}
}

// File returns the page with a run in it, and with none of the code that acts or calls a server.
func File(shared account.Shared) []byte {
	data := lo.Must(json.Marshal(shared)) // it escapes <, so nothing in it can end the element
	page, _ := assemble("file", "'none'", fmt.Sprintf("<noscript><pre>%s</pre></noscript>\n<script id=\"shared\" type=\"application/json\">%s</script>",
		html.EscapeString(shared.Outline.Plain()), data))
	return page
}
