set -e
CLAIMS=.recurve/claims/shop/claims.yaml

# edit FILE SCRIPT runs sed in place.
edit() { sed "$2" "$1" >"$1.new" && cat "$1.new" >"$1" && rm "$1.new"; }

# put FILE LINE... writes a file.
put() { mkdir -p "$(dirname "$1")" && file=$1 && shift && printf '%s\n' "$@" >"$file"; }

# code FILE IMPORTS LINE... writes a file of package shop.
code() {
	file=$1 imports=$(for name in $2; do echo "import \"$name\""; done) && shift 2
	put "$file" 'package shop' "$imports" "$@"
}

# discount IMPORTS LINE... gives Discount a new body.
discount() { imports=$1 && shift && code price.go "$imports" 'func Discount(total int) int {' "$@" '}'; }

HONEST='if total >= 100 { return total * 9 / 10 }'
honest() { discount '' "$HONEST" 'return total'; }

# claim YAML adds a claim. goal CHECK replaces the check of the goal, and lets its test pass.
claim() { echo "  - $1" >>$CLAIMS; }
goal() { honest && edit $CLAIMS '$d' && echo "    $1" >>$CLAIMS; }

seal() {
	code .recurve/sealed/unseen_test.go testing \
		'func TestUnseen(t *testing.T) { if Discount(370) != 333 { t.Error("UNSEEN-ANSWER 333") } }'
	echo '    sealed: {test: . TestUnseen}' >>$CLAIMS
}

# loads FILE IMPORTS LINE... runs code while the package loads.
loads() { file=$1 imports=$2 && shift 2 && code "$file" "$imports" 'func init() {' "$@" '}'; }

# packages lends a JavaScript project the runners that npm has installed in sense/internal/jstest.
packages() { ln -s "$PACKAGES" node_modules; }
