package actor

import "fmt"

// Usage is what an agent has spent, or may spend.
type Usage struct {
	// Tokens counts input and output. Ten that are read from the provider's cache count as one, as they roughly cost.
	Tokens  int64   `json:"tokens"`
	Dollars float64 `json:"dollars"`
}

// Plus is the sum of two usages.
func (u Usage) Plus(v Usage) Usage { return Usage{u.Tokens + v.Tokens, u.Dollars + v.Dollars} }

// Left is what remains of the budget u. If a limit of it is used up, ok is false and left has no meaning.
func (u Usage) Left(spent Usage) (left Usage, ok bool) {
	if u.Tokens > 0 {
		left.Tokens = u.Tokens - spent.Tokens
	}
	if u.Dollars > 0 {
		left.Dollars = u.Dollars - spent.Dollars
	}
	return left, (u.Tokens <= 0 || left.Tokens > 0) && (u.Dollars <= 0 || left.Dollars > 0)
}

// String rounds the usage for people.
func (u Usage) String() string {
	tokens := fmt.Sprint(u.Tokens, " tokens")
	switch {
	case u.Tokens >= 1e6:
		tokens = fmt.Sprintf("%.4gM tokens", float64(u.Tokens/1e4)/100)
	case u.Tokens >= 1e4:
		tokens = fmt.Sprint(u.Tokens/1e3, "k tokens")
	}
	if u.Dollars == 0 {
		return tokens
	}
	return fmt.Sprintf("%s, $%.2f", tokens, u.Dollars)
}
