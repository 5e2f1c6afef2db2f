package e2e

import (
	"bufio"
	"crypto/ed25519"
	"crypto/x509"
	"encoding/pem"
	"path/filepath"
	"regexp"
	"strings"
	"sync"
	"testing"

	"github.com/mcparley/mcparley/internal/testkit/authtest"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
)

// newGuest is a user with no browser, before a protected server.
func newGuest(t *testing.T) (*user, *authtest.Issuer, string) {
	u := newUser(t)
	issuer := authtest.NewIssuer(t)
	u.env = append(u.env, "BROWSER="+filepath.Join(u.dir, "no-browser"))
	return u, issuer, authtest.Protect(t, issuer).URL
}

// signedIn checks a server, and wants the outline and no secret in the capture.
func (u *user) signedIn(issuer *authtest.Issuer, want string, args ...string) {
	u.Helper()
	path := filepath.Base(u.TempDir()) + ".jsonl"
	report := u.check(0, append([]string{"-o", path, "--with", "ui"}, args...)...)
	if got := report.outline(); got != "modern 2026-07-28 "+want+"ui=on table=off" {
		u.Errorf("got %s, want %s\n%+v", got, want, report.Findings)
	}
	if leaks := issuer.Leaks(u.read(path)); leaks != nil {
		u.Errorf("the capture holds %q", leaks)
	}
}

// browses runs a command, and signs in at the URL that it shows.
func (u *user) browses(args ...string) {
	u.Helper()
	cmd := u.command(args...)
	said, _ := cmd.StderrPipe()
	if err := cmd.Start(); err != nil {
		u.Fatal(err)
	}
	line, _ := bufio.NewReader(said).ReadString('\n')
	authtest.Browse(regexp.MustCompile(`http://\S+`).FindString(line))
	if err := cmd.Wait(); err != nil {
		u.Fatalf("%v after %s", err, line)
	}
}

func TestSignsInByTheURLThatItShows(t *testing.T) {
	u, issuer, url := newGuest(t)
	issuer.Change(func() {
		issuer.Metadata["grant_types_supported"] = []string{"authorization_code", "client_credentials"}
	})
	_, stderr := u.run(2, "check", url)
	u.sees(stderr, "HTTP 401", "there is no terminal", "--auth browser", `--header "Authorization: Bearer <token>"`)
	stdout, _ := u.run(2, "check")
	u.sees(strings.Join(strings.Fields(stdout), " "), "auth-required", "offers authorization code and client credentials")

	u.browses("check", "--auth", "browser", url)
	stdout, _ = u.run(0, "log")
	u.sees(stdout, "OAuth registration", "OAuth authorization", "OAuth token", "scope=read", "code_verifier=[redacted]")

	issuer.Revoke("access")
	u.signedIn(issuer, "", url)
	if got := issuer.Requests(); got != "register, authorize read, authorization_code, refresh_token" {
		t.Errorf("the issuer was asked: %s", got)
	}
}

func TestClientCredentialsShowAsTheirExtension(t *testing.T) {
	u, issuer, url := newGuest(t)
	public, private, _ := ed25519.GenerateKey(nil)
	der, _ := x509.MarshalPKCS8PrivateKey(private)
	issuer.Change(func() { issuer.Key = public })
	key := u.write("key.pem", string(pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: der})))
	flow := []string{url, "--auth", "client-credentials", "--client-id", authtest.ClientID}

	u.env = append(u.env, "MCPARLEY_CLIENT_SECRET="+authtest.ClientSecret)
	u.signedIn(issuer, "oauth-client-credentials=on ", flow...)
	u.signedIn(issuer, "oauth-client-credentials=on ", append(flow, "--client-key", key)...)
	_, stderr := u.run(2, append([]string{"check", "--client-secret-file", u.write("secret", "Not the secret\n")},
		flow...)...)
	u.sees(stderr, "invalid_client", "[redacted]")
	u.sees(u.check(1).outline(), "oauth-client-credentials=unknown !oauth-step-failed")
}

func TestEnterpriseSignInShowsAsItsExtension(t *testing.T) {
	u, issuer, url := newGuest(t)
	provider := authtest.NewIssuer(t)
	issuer.Change(func() { issuer.Trusts = provider })
	flow := []string{url, "--auth", "enterprise", "--idp", provider.URL, "--idp-client-id", authtest.PublicID}
	_, stderr := u.run(2, append([]string{"check"}, flow...)...)
	u.sees(stderr, "there is no terminal", "MCPARLEY_ID_TOKEN")
	u.signedIn(provider, "enterprise-managed-authorization=on ",
		append(flow, "--id-token-file", u.write("id", provider.IDToken()+"\n"))...)
}

func TestOwnCredentialsStartNoSignIn(t *testing.T) {
	u, _, url := newGuest(t)
	for _, flags := range [][]string{{"--header", "Authorization: Bearer stale"}, {"--auth", "none"}} {
		u.run(2, append([]string{"check", url}, flags...)...)
		if log, _ := u.run(0, "log"); !strings.Contains(log, "HTTP 401") || strings.Contains(log, "OAuth") {
			t.Errorf("%s:\n%s", flags, log)
		}
	}
}

func TestSignInFlagsAreChecked(t *testing.T) {
	u := newUser(t)
	url := testserver.URL(t)
	u.write("text", "plain words")
	for flags, want := range map[string]string{
		"--auth password":                            "give one of",
		"--auth client-credentials --client-id a":    "MCPARLEY_CLIENT_SECRET",
		"--auth enterprise":                          "needs --idp",
		"--id-token-file text":                       "need --auth enterprise",
		"--client-secret-file text":                  "needs --client-id",
		"--client-id a --client-secret-file hunter2": "--client-secret-file: cannot read the file",
		"--client-id a --client-key text":            "private key in PEM",
		"--client-metadata https://example.com":      "with a path",
		"--redirect-uri http://example.com:80/":      "127.0.0.1 or localhost",
		"--issuer http://example.com":                "not an https URL",
		"--scope a --header Authorization:x":         "--scope is for signing in",
	} {
		_, stderr := u.run(2, append([]string{"check", url}, strings.Fields(flags)...)...)
		u.sees(stderr, want)
		if strings.Contains(stderr, "hunter2") {
			t.Errorf("what may be a secret was repeated: %s", stderr)
		}
	}
	_, stderr := u.run(2, append([]string{"check", "--auth", "browser"}, spawn()...)...)
	u.sees(stderr, "a server that mcparley spawns")
}

func TestRunsThatStartTogetherShareOneRefresh(t *testing.T) {
	u, issuer, url := newGuest(t)
	u.browses("check", "--auth", "browser", url)
	issuer.Requests()
	issuer.Revoke("access")
	var runs sync.WaitGroup
	for range 6 {
		runs.Go(func() {
			if output, err := u.command("check", url).CombinedOutput(); err != nil {
				t.Errorf("%v: %s", err, output)
			}
		})
	}
	runs.Wait()
	if got := issuer.Requests(); got != "refresh_token" {
		t.Errorf("the issuer was asked: %s", got)
	}
}
