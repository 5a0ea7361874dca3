package actor_test

import (
	"testing"

	"github.com/recurve-go/recurve/internal/home"
)

func TestMain(m *testing.M) { home.Test(m) }
