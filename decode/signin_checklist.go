package decode

import (
	"fmt"
	"slices"
	"time"

	"github.com/mcparley/mcparley/internal/lib/oauth"
)

// SignInStep is a line of a sign-in's checklist.
type SignInStep int

// The steps, in the order in which a client takes them.
const (
	StepChallenge SignInStep = iota
	StepResourceMetadata
	StepServerMetadata
	StepRegistration
	StepAuthorization
	StepToken
	StepTokenUse
	signInSteps
)

func (s SignInStep) String() string {
	return [...]string{
		"challenge", "resource metadata", "server metadata", "registration", "authorization", "token", "use of the token",
	}[s]
}

// StepState says how a step went.
type StepState string

// The states of a step.
const (
	StepPassed     StepState = "passed"
	StepFailed     StepState = "failed"
	StepNotSeen    StepState = "not seen" // a later step was: the client did not need this one, or took it elsewhere
	StepNotReached StepState = "not reached"
)

// SignInFault is a way in which a step fails.
type SignInFault string

// The faults.
const (
	NoChallenge             SignInFault = "no challenge"
	NoOAuth                 SignInFault = "no oauth" // no metadata is named or found
	NoResourceMetadata      SignInFault = "no resource metadata"
	BadResourceMetadata     SignInFault = "bad resource metadata"
	OtherResource           SignInFault = "other resource"
	LocalResource           SignInFault = "local resource" // on this machine, so perhaps our proxy's URL
	NoServerMetadata        SignInFault = "no server metadata"
	BadServerMetadata       SignInFault = "bad server metadata"
	OtherIssuer             SignInFault = "other issuer"
	IssuerLacksSlash        SignInFault = "issuer lacks slash"
	NoPKCE                  SignInFault = "no pkce"
	InsecureEndpoint        SignInFault = "insecure endpoint"
	NoRegistration          SignInFault = "no registration"
	RegistrationRefused     SignInFault = "registration refused"
	AuthorizationRefused    SignInFault = "authorization refused"
	AuthorizationUnanswered SignInFault = "authorization unanswered"
	WrongIss                SignInFault = "wrong iss"
	IssUnadvertised         SignInFault = "iss unadvertised"
	TokenRequestRefused     SignInFault = "token request refused"
	RefreshNotRotated       SignInFault = "refresh not rotated"
	StepUnanswered          SignInFault = "step unanswered"
	StoppedByUs             SignInFault = "stopped by us" // for a reason that no other frame shows
	FreshTokenRefused       SignInFault = "fresh token refused"
	TokenRefused            SignInFault = "token refused"
	TokenExpired            SignInFault = "token expired"
	ScopeInsufficient       SignInFault = "scope insufficient"
	WrongStatus             SignInFault = "wrong status"
	TokenInQuery            SignInFault = "token in query"
	TokenMissing            SignInFault = "token missing"
	TokenMissingUnnoticed   SignInFault = "token missing unnoticed"
)

// SignInCheck is the outcome of a step, with its evidence.
type SignInCheck struct {
	Location
	Step   SignInStep
	State  StepState
	Fault  SignInFault // empty unless the step failed
	Code   string      // the OAuth error code, if there was one
	Detail string      // what was seen, in sentences
}

// SignInProblem is a failed check as one connection should report it.
type SignInProblem struct {
	SignInCheck
	Blocking bool    // it is the reason that the client is not signed in; otherwise the client went on
	Refused  []int32 // the rows of the requests that it cost
}

const (
	maxSignInConnections = 64
	maxOpenExchanges     = 1_000
	maxRefusedRows       = 1_000 // on each connection
)

// SignIn follows a client's attempts to sign in to one server. Hosts open a new connection for each attempt,
// so connections share one until a request succeeds. A nil one, as over stdio, has no steps and no problems.
type SignIn struct {
	checks      [signInSteps]SignInCheck
	lapses      []SignInCheck // the first of each fault that stands whatever happens next
	connections []*Connection

	requests map[int]openRequest // by exchange, until the status comes
	refused  map[*Connection][]int32
	endpoint string // the server's URL, without its query

	demanded      bool // the server asked for a token, or the client asked for one
	namesMetadata bool // a challenge had resource_metadata
	served        bool // some request succeeded
	blockedSince  int  // the frame of the latest failure that no success has followed, or 0

	discovered discovered
	token      tokenHistory
}

// tokenHistory is what is known of the client's latest token.
type tokenHistory struct {
	oauth.TokenFacts
	issued     int           // its frame; 0 if the recording does not show it
	expires    time.Duration // in the capture's time; 0 if unknown
	accepted   bool
	acceptedOn *Connection

	refreshedInPublic bool // by a client with no secret
	everSent          bool // the recording has shown an Authorization header
}

// Checklist returns every step, or nil if the recording shows none.
func (s *SignIn) Checklist() []SignInCheck {
	if s == nil || s.checks == [signInSteps]SignInCheck{} || s.served && !s.demanded && !s.token.everSent {
		return nil
	}
	checks := slices.Clone(s.checks[:])
	unseen := StepNotReached
	for i := range slices.Backward(checks) {
		if checks[i].State == "" {
			checks[i] = SignInCheck{Step: SignInStep(i), State: unseen}
		} else {
			unseen = StepNotSeen
		}
	}
	return checks
}

// Problems returns the faults that a connection should report, with the blocking one first.
func (s *SignIn) Problems(c *Connection) (problems []SignInProblem) {
	if s == nil {
		return nil
	}
	cause, symptoms := s.cause()
	isFirst := c == s.connections[0]
	if cause.Fault != "" && !c.Superseded && (len(s.refused[c]) > 0 || len(s.refused) == 0 && isFirst) {
		problems = append(problems, SignInProblem{cause, true, slices.Clone(s.refused[c])})
	}
	if !isFirst {
		return problems
	}
	others := slices.Clone(s.lapses)
	if s.demanded { // Hosts look for the metadata of open servers too.
		others = append(others, s.checks[:]...)
	}
	listed := append([]SignInFault{"", cause.Fault}, symptoms...)
	for _, check := range others {
		if !slices.Contains(listed, check.Fault) {
			problems = append(problems, SignInProblem{SignInCheck: check})
			listed = append(listed, check.Fault)
		}
	}
	return problems
}

// cause returns the failure that keeps the client out, if there is one, and the later faults that follow from it.
func (s *SignIn) cause() (cause SignInCheck, symptoms []SignInFault) {
	if s.blockedSince == 0 {
		return cause, nil
	}
	latest := 0 // of the later steps; the client went on from any failure before that frame
	for _, check := range slices.Backward(s.checks[:]) {
		if check.Fault != "" && check.Frame >= latest {
			cause = check
		}
		latest = max(latest, check.Frame)
	}
	if !s.demanded && (s.served || cause.findsNothing()) {
		return SignInCheck{}, nil
	}
	// A client that finds no metadata guesses the later URLs, so their failures are symptoms.
	for _, earlier := range slices.Backward(s.checks[:cause.Step]) {
		if earlier.State == "" {
			continue
		}
		guessed := cause.findsNothing() && earlier.namesNoURL() ||
			earlier.Fault == NoServerMetadata && cause.Step < StepToken
		if !guessed {
			break
		}
		symptoms = append(symptoms, cause.Fault)
		if earlier.Step == StepChallenge {
			earlier.Detail += " " + cause.Detail
		}
		cause = earlier
	}
	if cause.Fault == NoResourceMetadata && !s.namesMetadata {
		symptoms = append(symptoms, cause.Fault)
		cause.Fault = NoOAuth
		cause.Detail = "The server answered HTTP 401, with no resource_metadata in WWW-Authenticate. " + cause.Detail
	}
	return cause, symptoms
}

func (c SignInCheck) findsNothing() bool {
	return c.Fault == NoResourceMetadata || c.Fault == NoServerMetadata
}

func (c SignInCheck) namesNoURL() bool {
	return c.findsNothing() || c.Fault == NoChallenge || c.Fault == BadResourceMetadata
}

func passed(step SignInStep, at Location, format string, values ...any) SignInCheck {
	return SignInCheck{Location: at, Step: step, State: StepPassed, Detail: fmt.Sprintf(format, values...)}
}

func failed(step SignInStep, fault SignInFault, at Location, format string, values ...any) SignInCheck {
	check := passed(step, at, format, values...)
	check.State = StepFailed
	check.Fault = fault
	return check
}

// set records a step's latest outcome.
func (s *SignIn) set(check SignInCheck) {
	if check.Step > StepRegistration && s.checks[StepRegistration].Fault == NoRegistration {
		s.checks[StepRegistration] = SignInCheck{} // The client has an ID of its own.
	}
	earlier := s.checks[check.Step]
	if check.Step <= StepServerMetadata && check.Fault != "" && check.Fault == earlier.Fault {
		check.Location = earlier.Location // Clients repeat discovery, and may have gone on from this fault before.
	} else if check.Fault != "" {
		s.blockedSince = check.Frame
	}
	s.checks[check.Step] = check
}

func (s *SignIn) addLapse(check SignInCheck) {
	if !slices.ContainsFunc(s.lapses, func(lapse SignInCheck) bool { return lapse.Fault == check.Fault }) {
		s.lapses = append(s.lapses, check)
	}
}

// NeedsUser reports whether mcparley stopped because it could not send the user to a browser.
func (c SignInCheck) NeedsUser() bool { return c.Fault == StoppedByUs && c.Step == StepAuthorization }
