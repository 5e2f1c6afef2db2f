package client

import (
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"strings"
	"sync/atomic"
	"testing"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/hint"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/testkit/testserver"
	"github.com/mcparley/mcparley/session/live/transport"
)

func attach(t *testing.T, handler http.HandlerFunc) transport.Target {
	return transport.Target{URL: testserver.Listen(t, handler)}
}

func uses(method string) func(capture.Frame) bool {
	return func(f capture.Frame) bool { return f.HTTP != nil && f.HTTP.Method == method }
}

func TestALegacySessionListensResumesAndLeaves(t *testing.T) {
	r := connect(t, transport.Target{URL: testserver.URL(t, testserver.Stateful)}, Options{})
	r.await("the standalone stream", uses(http.MethodGet))
	equal(t, "the answer", r.tool("pause"), "resumed")
	resumptions := r.frames(
		func(f capture.Frame) bool { return uses(http.MethodGet)(f) && f.HTTP.Headers["Last-Event-Id"] != "" },
	)
	equal(t, "resuming", len(resumptions) > 0, true)
	r.Close()
	deletes := r.frames(uses(http.MethodDelete))
	if len(deletes) != 1 || deletes[0].HTTP.Headers[mcp.HeaderVersion] != mcp.Legacy ||
		deletes[0].HTTP.Headers[mcp.HeaderSession] == "" {
		t.Errorf("the session should end with one DELETE that names it: %v", deletes)
	}
}

func TestModernRequestsAreMirroredInHeaders(t *testing.T) {
	r := connect(t, transport.Target{URL: testserver.URL(t)}, Options{Protocol: mcp.Modern})
	_, _ = r.Call(t.Context(), mcp.GetPrompt, `{"name":"größe"}`)
	headers := r.sent(mcp.GetPrompt)[0].HTTP.Headers
	equal(t, "the version", headers[mcp.HeaderVersion], mcp.Modern)
	equal(t, "the method", headers[mcp.HeaderMethod], mcp.GetPrompt)
	equal(t, "the name", headers[mcp.HeaderName], "=?base64?Z3LDtsOfZQ==?=")
}

func TestAForgottenSessionIsReplaced(t *testing.T) {
	var server atomic.Value
	server.Store(testserver.Handler(testserver.Stateful))
	r := connect(t, attach(t, func(w http.ResponseWriter, request *http.Request) {
		server.Load().(http.Handler).ServeHTTP(w, request)
	}), Options{Protocol: mcp.Legacy})
	server.Store(testserver.Handler(testserver.Stateful))
	equal(t, "the sum", r.tool("add"), "42")
	equal(t, "the opening", r.opening(), "0:initialize 1:initialize")
	r.Close()
	checkExchanges(t, r.frames(func(f capture.Frame) bool { return f.Event != capture.Close }))
}

func TestErrorsArePairedByExchange(t *testing.T) {
	for _, id := range []string{"null", `"server-error"`} {
		_, err := try(t, attach(t, func(w http.ResponseWriter, _ *http.Request) {
			w.WriteHeader(http.StatusBadRequest)
			fmt.Fprintf(w, `{"jsonrpc":"2.0","id":%s,"error":{"code":-32022,"data":{"supported":["2031-01-01"]}}}`, id)
		}), Options{})
		mentions(t, err, "does not accept", "2031-01-01")
	}
}

func TestFailuresAreExplainedWithoutSecrets(t *testing.T) {
	const secret = "s3cretS3cretS3cretS3cret"
	gone := httptest.NewServer(nil)
	gone.Close()
	echoing := func(status int) string {
		return testserver.Listen(t, http.HandlerFunc(func(w http.ResponseWriter, request *http.Request) {
			http.Error(w, "cannot serve "+request.RequestURI, status)
		}))
	}
	for address, words := range map[string][]string{
		gone.URL:                               {"cannot reach 127.0.0.1", "is running"},
		"http://[":                             {"malformed"},
		echoing(http.StatusUnauthorized):       {"401", testserver.Mark(hint.Token, "")},
		echoing(http.StatusNotFound):           {"404", "path"},
		echoing(http.StatusServiceUnavailable): {"503", "logs"},
		echoing(http.StatusOK):                 {"200", "no MCP response"},
	} {
		r, err := try(t, transport.Target{URL: address + "/" + secret + "?token=" + secret}, Options{})
		mentions(t, err, words...)
		recorded, _ := os.ReadFile(r.recording.Path())
		equal(t, "showing the secret", strings.Contains(fmt.Sprint(err, string(recorded)), secret), false)
	}
}

func TestA403BlamesOnlyCredentialsThatWereGiven(t *testing.T) {
	target := attach(t, replying(http.StatusForbidden, ""))
	_, err := try(t, target, Options{})
	mentions(t, err, "403", "may need credentials", testserver.Mark(hint.Token, ""))
	equal(t, "the count of hints", len(hint.Of(err)), 1)

	target.Header = http.Header{"X-Api-Key": {"expired"}}
	_, err = try(t, target, Options{})
	mentions(t, err, "403", testserver.Mark(hint.CheckToken, ""))
}

func TestAStreamThatEndsEarlyFailsItsCall(t *testing.T) {
	r, err := try(t, attach(t, func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "text/event-stream")
		_, _ = io.WriteString(w, "id: 1\ndata:\n\n")
	}), Options{Protocol: mcp.Modern})
	mentions(t, err, "ended the event stream")
	equal(t, "the count of failures", len(r.events(capture.Fail)), 1)
	equal(t, "the count of resumptions", len(r.frames(uses(http.MethodGet))), 0)
}

func TestHeadersStayWithinTheirOrigin(t *testing.T) {
	elsewhere := testserver.Listen(
		t,
		http.HandlerFunc(func(http.ResponseWriter, *http.Request) { t.Error("another origin was contacted") }),
	)
	for words, handler := range map[string]http.HandlerFunc{
		"pointing to": http.RedirectHandler(elsewhere, http.StatusTemporaryRedirect).ServeHTTP,
		"another origin": func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Content-Type", "text/event-stream")
			fmt.Fprintf(w, "event: endpoint\ndata: %s\n\n", elsewhere)
		},
	} {
		_, err := try(t, attach(t, handler), Options{})
		mentions(t, err, words)
	}

	server := testserver.Handler()
	target := attach(t, func(w http.ResponseWriter, request *http.Request) {
		equal(t, "the user's header", request.Header.Get("X-Team"), "blue")
		if request.URL.Path == "/mcp" {
			http.Redirect(w, request, "/mcp/", http.StatusTemporaryRedirect)
			return
		}
		server.ServeHTTP(w, request)
	})
	target.Header = http.Header{"X-Team": {"blue"}}
	equal(t, "the sum", connect(t, target, Options{}).tool("add"), "42")
}

func TestAToolWithAnInvalidAnnotationIsLeftOut(t *testing.T) {
	r := connect(t, attach(t, func(w http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(w, `[{"id":1,"result":`+discovered+`},`+
			`{"id":3,"result":{"tools":[{"name":"good"},{"name":"bad","inputSchema":{"x-mcp-header":"A"}}]}}]`)
	}), Options{Protocol: mcp.Modern})
	_, err := r.Run(t.Context(), calling("bad", ""))
	mentions(t, err, "must not call bad", "x-mcp-header")
	equal(t, "the list", fmt.Sprint(r.List(mcp.ListTools)), `[{"name":"good"}]`)
}

type roundTripper func(*http.Request) (*http.Response, error)

func (f roundTripper) RoundTrip(request *http.Request) (*http.Response, error) { return f(request) }

func TestSigningIn(t *testing.T) {
	t.Parallel()
	server := testserver.Handler()
	target := attach(t, func(w http.ResponseWriter, request *http.Request) {
		if request.Header.Get("Authorization") == "" {
			w.WriteHeader(http.StatusUnauthorized)
			return
		}
		server.ServeHTTP(w, request)
	})
	var denial error
	var r run
	target.Authorize = func(next http.RoundTripper, _ transport.Log) http.RoundTripper {
		return roundTripper(func(request *http.Request) (*http.Response, error) {
			challenge, err := next.RoundTrip(request)
			if err != nil {
				return nil, err
			}
			challenge.Body.Close()
			if denial != nil {
				return nil, denial
			}
			equal(t, "the clock's standing still", r.clockStands(), true)
			request = request.Clone(request.Context())
			request.Body, _ = request.GetBody()
			request.Header.Set("Authorization", "Bearer token")
			return next.RoundTrip(request)
		})
	}
	r = prepare(t, target, Options{})
	equal(t, "the error", r.Restart(t.Context()), nil)
	equal(t, "the opening", r.opening(), "0:discover 0:discover")
	checkExchanges(t, r.frames(nil))

	denial = errors.New("access denied")
	r, err := try(t, target, Options{})
	equal(t, "the error", fmt.Sprint(err), "access denied")
	equal(t, "the opening", r.opening(), "0:discover")
}
