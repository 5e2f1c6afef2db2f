package decode

import (
	"cmp"
	"net/http"
	"net/url"
	"strings"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/oauth"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// openRequest is what is remembered of an HTTP request until its status comes.
type openRequest struct {
	Location
	step         oauth.Step // "" for MCP traffic
	url          string     // without its query
	method       string
	credentials  credentials
	publicClient bool // a token request with no secret
	afterToken   bool // the server had taken a token on this connection
}

// followSignIn adds what an HTTP frame shows to its connection's sign-in.
func (c *Connection) followSignIn(m *Message) {
	head := m.Record.HTTP
	if head == nil {
		return
	}
	if c.SignIn == nil {
		c.joinSignIn(m)
	}
	s := c.SignIn
	for _, sharing := range s.connections { // Any frame may change what the sign-in means for each of them.
		sharing.Revision++
	}
	if m.From == capture.Client && m.Kind != Event {
		s.openRequest(m)
		return
	}
	request, open := s.requests[head.Exchange]
	if request.step == "" {
		request.step = oauth.Step(head.OAuth)
	}
	// The status of an imported step may come in a frame of its own, before the body.
	if request.step == "" || m.Record.Content() != "" {
		delete(s.requests, head.Exchange)
	}
	switch {
	case m.Record.Event == oauth.TokenEvent:
		s.readTokenFacts(m)
	case m.Record.Event == capture.Fail && request.step != "":
		s.readFailure(m, request, open)
	case m.Kind != Event && request.step != "":
		s.readStep(m, request)
	case m.Kind != Event && (open || m.Call != nil):
		s.readAnswer(m, request)
	}
}

// joinSignIn continues the previous connection's sign-in if that is unfinished, and for the same server.
func (c *Connection) joinSignIn(m *Message) {
	c.SignIn = &SignIn{requests: map[int]openRequest{}, refused: map[*Connection][]int32{}}
	if c.previous != nil && c.previous.SignIn != nil {
		s := c.previous.SignIn
		unfinished := s.blockedSince != 0 || !s.served && s.Checklist() != nil
		sameServer := m.IsSignIn() || s.endpoint == "" || s.endpoint == withoutQuery(m.Record.HTTP.URL)
		if unfinished && sameServer && len(s.connections) < maxSignInConnections {
			c.SignIn = s
		}
	}
	c.SignIn.connections = append(c.SignIn.connections, c)
}

func (s *SignIn) openRequest(m *Message) {
	head := m.Record.HTTP
	request := openRequest{Location: m.Location, url: withoutQuery(head.URL), method: boundedCopy(head.Method)}
	if !m.IsRPC() {
		request.step = stepOf(m)
	}
	if request.step == "" {
		s.readRequest(m, &request)
	} else {
		s.readStepRequest(m, &request)
	}
	if len(s.requests) >= maxOpenExchanges {
		clear(s.requests)
	}
	s.requests[head.Exchange] = request
}

// stepOf prefers the request itself to its mark, since an importer may know only that it belongs to a sign-in.
func stepOf(m *Message) oauth.Step {
	head := m.Record.HTTP
	mark := oauth.Step(boundedCopy(head.OAuth))
	if mark == oauth.ProviderMetadata || mark == oauth.ProviderToken {
		return mark
	}
	return cmp.Or(oauth.StepOf(head.Method, head.URL, m.Record.Content()), mark)
}

// readFailure reads why a step got no answer or, if no request is open, why mcparley gave up at that step.
func (s *SignIn) readFailure(m *Message, request openRequest, open bool) {
	step, known := checklistSteps[request.step]
	reason := boundedCopy(m.Record.Text)
	switch {
	case !known || !open && s.checks[step].Fault != "":
		return
	case !open && step == StepRegistration && !s.discovered.registers:
		s.set(s.noRegistration(m.Location))
	case !open:
		s.set(failed(step, StoppedByUs, m.Location, "mcparley stopped signing in: %s.", reason))
	case step == StepAuthorization:
		s.set(failed(step, AuthorizationUnanswered, m.Location, "The authorization did not finish: %s.", reason))
	case step > StepServerMetadata || s.checks[step].State != StepPassed:
		s.set(failed(step, StepUnanswered, m.Location, "The %s request got no answer: %s.", request.step, reason))
	}
}

var checklistSteps = map[oauth.Step]SignInStep{
	oauth.ResourceMetadata: StepResourceMetadata,
	oauth.ServerMetadata:   StepServerMetadata,
	oauth.Registration:     StepRegistration,
	oauth.Authorization:    StepAuthorization,
	oauth.Token:            StepToken,
	oauth.Refresh:          StepToken,
	oauth.ProviderMetadata: StepToken,
	oauth.ProviderToken:    StepToken,
	oauth.TokenExchange:    StepToken,
}

func withoutQuery(address string) string {
	path, _, _ := strings.Cut(address, "?")
	return boundedCopy(path)
}

// parseRecordedURL returns nil for a URL that cannot be judged, because it is missing, masked or malformed.
func parseRecordedURL(text string) *url.URL {
	address, err := url.Parse(text)
	if err != nil || address.Host == "" || isMasked(text) {
		return nil
	}
	return address
}

// oauthError is an error as a peer gave it (RFC 6749, 5.2).
type oauthError struct{ code, description string }

func errorInForm(form url.Values) oauthError {
	return oauthError{boundedCopy(form.Get("error")), boundedCopy(form.Get("error_description"))}
}

// errorInBody also reads the bodies of frameworks and gateways, but not a web page.
func errorInBody(m *Message) oauthError {
	text := strings.TrimSpace(m.Record.Text)
	if form := oauth.Form(text); form.Has("error") && !strings.HasPrefix(text, "<") {
		return errorInForm(form)
	}
	if strings.HasPrefix(text, "<") {
		text = ""
	}
	field := func(keys ...string) string { return m.Raw.Get(keys...).Text() }
	description := cmp.Or(field("error_description"), field("error", "message"), field("message"), field("detail"), text)
	return oauthError{boundedCopy(field("error")), boundedCopy(description)}
}

// quoted returns the error as the end of a clause, or "" if the peer gave none.
func (e oauthError) quoted() string {
	if e == (oauthError{}) {
		return ""
	}
	return ` and the error "` + strings.Trim(e.code+": "+e.description, ": ") + `"`
}

func isSuccess(status int) bool {
	return status >= http.StatusOK && status < http.StatusMultipleChoices
}

func textOf(document rawjson.Value, key string) string { return boundedCopy(document.Get(key).Text()) }
