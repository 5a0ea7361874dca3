// Every function here is hard to weave in some way. It imports nothing, and prints to stderr.
package main

const size = 2 * 3

type flag bool

type pair[K comparable, V any] struct {
	key   K
	value V
}

type shape interface{ area() int }

type square struct{ side int }

func (s square) area() int { return s.side * s.side }

var early = shape(square{3}).area()

func labels(n int) (sum int) {
outer:
	for i := 0; i < n; i++ {
		for j := range n {
			if j > i {
				continue outer
			}
			if i == 3 {
				break outer
			}
			sum += j
		}
	}
again:
	sum++
	if sum < 9 {
		goto again
	}
	return
}

func rescue(into *int) {
	step := 1 + 0
	if recover() != nil {
		*into += step
	}
}

func recovers(a, b int) (n int, _ error) {
	defer rescue(&n)
	defer func() { n += 10 }()
	q, n := a/b, 1
	return q + n, nil
}

func selects(c chan int) (got int) {
	select {
	case c <- 1 + 1:
		got++
	default:
	}
	select {
	case got = <-c:
		return got * 2
	case v, ok := <-(chan int)(nil):
		if !ok {
			return v
		}
		panic("never")
	}
}

func kinds(x any) string {
	switch v := x.(type) {
	case int:
		if n := v - 1; n < 0 {
			return "negative"
		} else if m := n + 1; m == 1 {
			return ""
		} else {
			return "many"
		}
	case string:
		return v + "!"
	}
	panic("unknown")
}

func falls(n int) (out int) {
	switch n {
	case size - 5:
		out++
		fallthrough
	case 2:
		out += 10
		if out > 10 {
			break
		}
		out += 100
	}
	return out
}

func (p pair[K, V]) lookup(key K) (V, bool) {
	if p.key != key {
		var none V
		return none, false
	}
	return p.value, true
}

func total[N ~int | ~float64](all ...N) (sum N) {
	const twice = size > 1 && true
	var pad [size + 1]N
	for _, n := range all {
		sum = sum + n + pad[0]
	}
	return sum
}

func comments(a, b int, on flag) flag {
	if a < b && // first
		/* second */ on ||
		// third
		a == /* fourth */ b /* fifth */ {
		return on && (square{a} == square{ // sixth
			b,
		})
	}
	return a > b // seventh
}

func shadows(square square) *square { return &square }

func concat(a, b string) string { return a + b }

func main() {
	n, _ := recovers(1, 0)
	m, _ := recovers(6, 2)
	v, found := pair[string, int]{"k", 7}.lookup("k")
	println(early, labels(5), n, m, selects(make(chan int, 1)), kinds(0), kinds(1), kinds(2), kinds("x"), falls(1), falls(2))
	println(v, found, total(1, 2), comments(1, 1, true), comments(1, 2, true), comments(2, 1, false), shadows(square{4}).side, concat("a", "b"))
}
