package web

import (
	"context"
	"encoding/json"
	"net/http"

	"github.com/recurve-go/recurve/internal/account"
	"github.com/recurve-go/recurve/internal/document"
	"github.com/recurve-go/recurve/internal/project"
	"github.com/recurve-go/recurve/internal/receipt"
)

// export is a POST because a receipt is also kept as the latest.
func export(w http.ResponseWriter, r *http.Request, p *project.Project) error {
	asked, err := body[struct{ Run, Format string }](r)
	if err != nil {
		return err
	}
	data, err := exported(r.Context(), p, asked.Run, asked.Format)
	if err == nil {
		w.Header().Set("Content-Type", "application/octet-stream")
		_, _ = w.Write(data)
	}
	return err
}

func exported(ctx context.Context, p *project.Project, run, format string) ([]byte, error) {
	switch format {
	case "html":
		shared, err := account.Share(ctx, p, run)
		return File(shared), err
	case "markdown":
		r, err := account.Report(ctx, p, run)
		return []byte(r.Outline().Markdown()), err
	case "json":
		r, err := account.Report(ctx, p, run)
		return document.Encode("report", r), err
	case "receipt": // a key may want its passphrase, which a page cannot give
		issued, err := receipt.Issue(ctx, p, receipt.Options{Run: run, Unsigned: true})
		if err != nil {
			return nil, err
		}
		return json.Marshal(issued.Receipt)
	}
	return nil, project.Usagef("%q is no format; ask for html, markdown, json or receipt", format)
}
