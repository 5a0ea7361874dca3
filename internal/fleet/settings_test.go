//go:build linux

package fleet

import (
	"crypto/tls"
	"encoding/pem"
	"io"
	"net"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/samber/lo"
)

// behindTLS puts TLS before a server, and returns its address and its certificate's file.
func behindTLS(t *testing.T, server string) (address, certificate string) {
	donor := httptest.NewUnstartedServer(nil)
	donor.EnableHTTP2 = true
	donor.StartTLS()
	donor.Close()
	listener := lo.Must(tls.Listen("tcp", "127.0.0.1:0", donor.TLS))
	t.Cleanup(func() { _ = listener.Close() })
	go func() {
		for outer, err := listener.Accept(); err == nil; outer, err = listener.Accept() {
			inner := lo.Must(net.Dial("tcp", server))
			go func() { _, _ = io.Copy(inner, outer); _ = inner.Close() }()
			go func() { _, _ = io.Copy(outer, inner); _ = outer.Close() }()
		}
	}()
	encoded := pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: donor.Certificate().Raw})
	return listener.Addr().String(), filepath.Join(write(t.TempDir(), "ca.pem", string(encoded)), "ca.pem")
}

func TestTemporalsOwnSettingsAreFollowedAndThenHidden(t *testing.T) {
	f := startFleet(t)
	f.worker("w")
	address, certificate := behindTLS(t, f.site.Temporal.HostPort)
	profiles := filepath.Join(write(t.TempDir(), "temporal.toml", "[profile.far]\naddress = '"+address+"'\nnamespace = 'default'\n"), "temporal.toml")
	for name, value := range map[string]string{
		"TEMPORAL_CONFIG_FILE": profiles, "TEMPORAL_PROFILE": "far", "TEMPORAL_ADDRESS": address, "TEMPORAL_API_KEY": "token", "TEMPORAL_TLS_SERVER_CA_CERT_PATH": certificate,
		KeyVariable: string(f.key), StoreVariable: f.store, PatienceVariable: "3m",
	} {
		t.Setenv(name, value)
	}
	site := lo.Must(Open(t.Context(), t.TempDir(), t.TempDir()))
	runner := lo.Must(NewRunner(site, f.Runner.Runner))
	defer runner.Close()
	if result, err := runner.Run(t.Context(), f.job("cat "+profiles)); err != nil || result.Worker != "w" || strings.Contains(result.Output, "far") {
		t.Error(result, err)
	}
	left := slices.ContainsFunc(os.Environ(), func(pair string) bool {
		return strings.HasPrefix(pair, "TEMPORAL_") || strings.HasPrefix(pair, "RECURVE_FLEET_")
	})
	if left || site.Temporal.Credentials == nil || site.Temporal.Namespace != "default" {
		t.Errorf("variables left: %t; %+v", left, site.Temporal)
	}
}
