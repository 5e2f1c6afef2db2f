package decode

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/oauth"
	"github.com/mcparley/mcparley/internal/lib/wwwauth"
)

// credentials says whether an MCP request had an Authorization header.
type credentials int

const (
	credentialsUnknown credentials = iota
	credentialsAbsent
	credentialsSent
)

// readRequest reads how an MCP request carries its token.
func (s *SignIn) readRequest(m *Message, request *openRequest) {
	head := m.Record.HTTP
	s.endpoint = cmp.Or(s.endpoint, request.url)
	request.afterToken = s.token.acceptedOn == m.Conn && (m.Call == nil || !m.Call.Opens())
	if _, sent := head.Header("Authorization"); sent {
		request.credentials = credentialsSent
		s.token.everSent = true
		return
	}
	// Browsers leave Authorization out of the HAR files that they export.
	if _, inBrowser := head.Header("Origin"); len(head.Headers) > 0 && (!inBrowser || s.token.everSent) {
		request.credentials = credentialsAbsent
	}
	if strings.Contains(head.URL, "access_token=") && oauth.Query(head.URL).Has("access_token") {
		request.credentials = credentialsUnknown
		s.addLapse(failed(StepTokenUse, TokenInQuery, m.Location, "The client sends its token in the URL's query, "+
			"as access_token. Logs and proxies keep URLs, and servers need not read a token there."))
	}
}

// readAnswer reads what the status of an MCP request says of its token.
func (s *SignIn) readAnswer(m *Message, request openRequest) {
	status := m.Status()
	if request.afterToken && request.credentials == credentialsAbsent && !m.Conn.ClientIsOurs() {
		if status == http.StatusUnauthorized {
			s.addLapse(tokenMissing(m, request))
		} else if isSuccess(status) {
			s.addLapse(failed(StepTokenUse, TokenMissingUnnoticed, request.Location, "The client sent %s without "+
				"the Authorization header that its earlier requests had. The server accepted it.", nameOf(m, request)))
		}
	}
	if status == http.StatusUnauthorized || status == http.StatusForbidden {
		s.readRefusal(m, request)
		return
	}
	asked := request.Frame
	if m.Call != nil {
		asked = m.Call.Frame
	}
	if (isSuccess(status) || m.IsResponse()) && asked > s.blockedSince {
		s.accept(m, request)
	}
}

func (s *SignIn) accept(m *Message, request openRequest) {
	if s.blockedSince != 0 {
		s.blockedSince = 0
		clear(s.refused)
	}
	s.served = true
	if !s.usesToken(request) {
		return
	}
	if request.credentials == credentialsSent {
		s.token.acceptedOn = m.Conn
	}
	if !s.token.accepted || s.checks[StepTokenUse].State != StepPassed {
		s.token.accepted = true
		s.set(passed(StepTokenUse, m.Location, "The server accepted the token."))
	}
	if metadata := s.checks[StepResourceMetadata]; metadata.Fault == LocalResource {
		s.set(passed(StepResourceMetadata, metadata.Location,
			"The client accepted the resource %s, which may be the proxy's URL.", s.discovered.resource))
	}
}

func (s *SignIn) usesToken(request openRequest) bool {
	return request.credentials == credentialsSent || request.credentials == credentialsUnknown && s.followsToken(request)
}

func (s *SignIn) followsToken(request openRequest) bool {
	return s.token.issued != 0 && request.Frame > s.token.issued
}

func (s *SignIn) readRefusal(m *Message, request openRequest) {
	if m.Call == nil && m.Conn.Agreed {
		return // Only the optional stream, a notification or the session's end was refused.
	}
	header, _ := m.Record.HTTP.Header("WWW-Authenticate")
	challenges := wwwauth.Parse(header)
	said := oauthError{boundedCopy(challenges.Parameter("error")), boundedCopy(challenges.Parameter("error_description"))}
	if body := errorInBody(m); said.description == "" {
		said = oauthError{cmp.Or(said.code, body.code), body.description}
	}
	check := s.checkRefusal(m, request, challenges, said)
	if check.State == "" {
		return
	}
	s.demanded = true
	s.namesMetadata = s.namesMetadata || challenges.Parameter("resource_metadata") != ""
	s.blockedSince = m.Frame
	if len(s.refused[m.Conn]) < maxRefusedRows {
		s.refused[m.Conn] = append(s.refused[m.Conn], int32(m.Row))
	}
	if check.Fault == WrongStatus {
		s.addLapse(check)
	}
	s.set(check)
}

// checkRefusal returns no state for a 403 that may have nothing to do with tokens.
func (s *SignIn) checkRefusal(m *Message, request openRequest, offer wwwauth.Challenges, said oauthError) SignInCheck {
	refusal := fmt.Sprintf("The server refused %s with HTTP %d%s.", nameOf(m, request), m.Status(), said.quoted())
	fail := func(fault SignInFault, sentence string) SignInCheck {
		return failed(StepTokenUse, fault, m.Location, "%s %s", refusal, sentence)
	}
	forbidden := m.Status() == http.StatusForbidden
	_, asksForToken := offer.Bearer()
	switch {
	case said.code == "insufficient_scope" && !forbidden:
		return fail(WrongStatus, "The status for a missing scope is 403. On 401, clients ask for the same scopes again.")
	case said.code == "insufficient_scope":
		scope := cmp.Or(boundedCopy(offer.Parameter("scope")), "that the server does not name")
		return fail(ScopeInsufficient, "The token lacks the scope "+scope+".")
	case forbidden && (said.code == "invalid_token" || asksForToken && request.credentials == credentialsAbsent):
		return fail(WrongStatus, "The status for a missing or invalid token is 401. On 403, clients do not sign in.")
	case forbidden:
		return SignInCheck{}
	case s.usesToken(request):
		return fail(s.whyRefused(m, request, said))
	case request.credentials == credentialsAbsent && (request.afterToken || s.followsToken(request) && !s.token.accepted):
		return tokenMissing(m, request)
	case len(offer) == 0 && len(m.Record.HTTP.Headers) > 0:
		return failed(StepChallenge, NoChallenge, m.Location,
			"%s The response has no WWW-Authenticate header to say how to sign in.", refusal)
	}
	return passed(StepChallenge, m.Location, "The server asked for credentials with HTTP 401.")
}

func (s *SignIn) whyRefused(m *Message, request openRequest, said oauthError) (SignInFault, string) {
	outlived := s.token.expires != 0 && m.Record.Time > s.token.expires
	saysExpired := strings.Contains(strings.ToLower(said.description), "expired") &&
		!strings.Contains(strings.ToLower(said.description), " or ") // "Invalid or expired" does not tell.
	// A proxy does not see the token request of its host, only a challenge and then a token.
	afterChallenge := s.token.issued == 0 && s.checks[StepChallenge].State != "" && !m.Conn.ClientIsOurs() && !saysExpired
	switch {
	case !s.token.accepted && !outlived && s.followsToken(request):
		return FreshTokenRefused, "The authorization server had just issued the token." + s.describeClaims()
	case !s.token.accepted && afterChallenge:
		return FreshTokenRefused, "The client got the token after the server's challenge, and it was never accepted."
	case outlived || saysExpired:
		return TokenExpired, "The token had expired, and the client did not go on with a new one."
	}
	return TokenRefused, "The request had an Authorization header."
}

// describeClaims compares a JWT's claims with what the server published.
func (s *SignIn) describeClaims() (sentences string) {
	claims := s.token.TokenFacts
	if claims.Issuer == "" && claims.Audience == nil && claims.SecondsLeft == nil {
		return ""
	}
	resource := cmp.Or(s.discovered.resource, s.endpoint)
	switch {
	case len(claims.Audience) == 0:
		sentences = " The token has no audience (aud)."
	case slices.Contains(claims.Audience, resource):
		sentences = fmt.Sprintf(" The token's audience (aud) is the server's resource, %s.", resource)
	default:
		sentences = fmt.Sprintf(" The token's audience (aud) is %q, but the server's resource is %q.",
			boundedCopy(strings.Join(claims.Audience, " ")), resource)
	}
	if claims.Issuer != "" && s.discovered.issuer != "" && claims.Issuer != s.discovered.issuer {
		sentences += fmt.Sprintf(" The token's issuer (iss) is %q, but the metadata gives %q.",
			boundedCopy(claims.Issuer), s.discovered.issuer)
	}
	if left := claims.SecondsLeft; left != nil && *left <= 0 {
		sentences += fmt.Sprintf(" The token's exp was already %d seconds in the past.", -*left)
	}
	return sentences
}

func tokenMissing(m *Message, request openRequest) SignInCheck {
	return failed(StepTokenUse, TokenMissing, request.Location, "The client had a token, but sent %s with no "+
		"Authorization header. The server refused it with HTTP 401.", nameOf(m, request))
}

func nameOf(m *Message, request openRequest) string {
	if m.Call != nil {
		return boundedCopy(m.Call.Title())
	}
	return strings.Join(strings.Fields("a "+request.method+" request"), " ")
}
