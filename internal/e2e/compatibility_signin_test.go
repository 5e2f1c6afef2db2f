package e2e

import (
	"crypto/sha256"
	"fmt"
	"strings"
	"testing"

	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/testkit/authtest"
)

// Where the servers were when the first release signed in.
const (
	frozenIssuer   = "http://127.0.0.1:36581"
	frozenProvider = "http://127.0.0.1:38831"
	frozenResource = "http://127.0.0.1:40895/mcp"
)

// signInFile returns the name that the first release gave the file of a sign-in.
// The frozen files are found by it, so it cannot differ from what that release did.
func signInFile(prefix string, details ...string) string {
	key := fmt.Sprintf("%s %.16x", prefix, sha256.Sum256([]byte(strings.Join(details, "\n"))))
	return fmt.Sprintf("sign-ins/%.16x.json", sha256.Sum256([]byte(key)))
}

func tokenFile(issuer, resource, clientID string) string {
	return signInFile(issuer, "token", resource, resource, clientID, "", "")
}

// restoreToken gives the user a frozen token, and has the issuer remember it. The client's ID is "" if it registered.
func (u *user) restoreToken(issuer *authtest.Issuer, url, clientID string, expiry rawjson.Value) {
	u.Helper()
	kept := rawjson.Value(u.frozen(firstRelease + tokenFile(frozenIssuer, frozenResource, clientID)))
	u.write("home/"+tokenFile(issuer.URL, url, clientID),
		strings.Replace(string(kept), string(kept.Get("expiry")), string(expiry), 1))
	if clientID == "" {
		clientID = kept.Get("client", "id").Text()
		issuer.RememberClient(clientID, kept.Get("client", "secret").Text())
	}
	for _, kind := range []string{"access", "refresh"} {
		issuer.RememberToken(kind, kept.Get(kind).Text(), clientID, url)
	}
}

// connectsAfter checks a protected server, and wants the issuer to be asked for just these things.
func (u *user) connectsAfter(issuer *authtest.Issuer, requests string, args ...string) {
	u.Helper()
	u.run(0, append([]string{"check"}, args...)...)
	if got := issuer.Requests(); got != requests {
		u.Errorf("the issuer was asked for %q, want %q", got, requests)
	}
}

func TestASignInOfTheFirstReleaseIsUsedAndRefreshed(t *testing.T) {
	for name, clientID := range map[string]string{"registered": "", "pre-registered": authtest.PublicID} {
		t.Run(name, func(t *testing.T) {
			u, issuer, url := newGuest(t)
			args := []string{url}
			if clientID != "" {
				args = append(args, "--client-id", clientID)
			}
			u.restoreToken(issuer, url, clientID, `"2999-01-01T00:00:00.034602732Z"`)
			u.connectsAfter(issuer, "", args...)
			issuer.Revoke("access")
			u.connectsAfter(issuer, "refresh_token", args...)
			u.connectsAfter(issuer, "", args...)

			u.restoreToken(issuer, url, clientID, `"2001-01-01T00:00:00.034602732Z"`)
			u.connectsAfter(issuer, "refresh_token", args...)
		})
	}
}

func TestAClientOfTheFirstReleaseStaysWithItsIssuer(t *testing.T) {
	u, _, url := newGuest(t)
	u.write("home/"+signInFile("issuer", url, authtest.PublicID),
		u.frozen(firstRelease+signInFile("issuer", frozenResource, authtest.PublicID)))
	stdout, stderr := u.run(2, "check", "--client-id", authtest.PublicID, url)
	u.sees(stdout+stderr, frozenIssuer, "--issuer")
}

func TestAnIDTokenOfTheFirstReleaseIsUsed(t *testing.T) {
	u, issuer, url := newGuest(t)
	provider := authtest.NewIssuer(t)
	issuer.Change(func() { issuer.Trusts = provider })
	kept := u.frozen(firstRelease + signInFile(frozenProvider, "identity", authtest.PublicID))
	u.write("home/"+signInFile(provider.URL, "identity", authtest.PublicID), kept)
	provider.RememberToken("identity", rawjson.Value(kept).Text(), authtest.PublicID, "")
	flow := []string{"--auth", "enterprise", "--idp", provider.URL, "--idp-client-id", authtest.PublicID}
	u.connectsAfter(provider, "token-exchange", append(flow, url)...)
}
