package web_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/samber/lo"
)

const markup = `</script><!--<img src=x onerror=alert(1)>{{script}}`

// careless leaves in its candidates all that a report must not pass on.
const careless = `case $RECURVE_CYCLE in
1) printf '%s \342\200\256\n' "$MARKUP" >notes; echo "$PWD/x $HOME/y" >where; touch '<b>name'; printf 'a\0b' >binary; yes | head -c 3000000 >large ;;
2) mkdir -p .recurve/sealed; echo guess >.recurve/sealed/unseen.sh; echo '# note' >>.recurve/claims/shell/claims.yaml ;;
3) echo "$DEPLOY_TOKEN" >config ;;
*) touch made ;;
esac
echo "Done. $MARKUP"
`

func TestFileIsSafeToSend(t *testing.T) {
	const secret = "f3a9c1d27be84a60b5e1"
	r := newRig(t, "shell")
	agent, plain := filepath.Join(r.home, "agent.sh"), slices.Clip(r.env)
	lo.Must0(os.WriteFile(agent, []byte(careless), 0o644))
	r.env = append(plain, "MARKUP="+markup, "DEPLOY_TOKEN="+secret)
	r.recurve(0, "run", "--let-sleep", "--yes", "--agent", "ACCOUNT=hunter2 sh "+agent+" --password hunter3")
	r.env = plain // the report is made where the secret is not known
	page := r.recurve(0, "report", "--html")
	r.lacks(page, secret, "hunter2", "hunter3", r.work, "unseen-content", "unseen.sh}", "<img", "/api/", "fetch(", "Bearer")
	r.has(page, "connect-src 'none'", "<noscript><pre>\nRun 1", "~/y")
	r.recurve(3, "report", "--html", "--json")

	file := filepath.Join(r.work, "report.html")
	lo.Must0(os.WriteFile(file, []byte(page), 0o644))
	b := r.open("file://" + file)
	b.shows("#verdict", "STOP-SUCCESS", "1 of 1")
	b.shows("#denied", markup)
	b.shoot("file")
	b.has(b.eval("document.querySelectorAll('textarea, form, .menu').length"), "0")
	b.press("2")
	b.eval("document.querySelectorAll('.head').forEach((head) => head.click())")
	b.shows(".rows", "+"+markup+" ‹U+202E›", "<b>name", "it is binary", "too large", "it is part of the contract", "it may hold a secret")
	b.has(b.eval("document.querySelectorAll('img, b').length"), "0")
}
