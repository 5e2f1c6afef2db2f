package hosts

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Profile is what one file says of a host. A part that is nil is not known.
// `mcparley hosts --help` explains each field.
type Profile struct {
	ID          string            `yaml:"id"`
	Title       string            `yaml:"title"`
	Sources     map[string]Source `yaml:"sources"`
	Recognize   Recognition       `yaml:"recognize"`
	Client      *Client           `yaml:"client"`
	Refuses     []Refusal         `yaml:"refuses"`
	Limits      Limits            `yaml:"limits"`
	Results     *Results          `yaml:"results"`
	Environment *Environment      `yaml:"environment"`
	View        *View             `yaml:"view"`

	WindowsEnvironment *Environment   `yaml:"windowsEnvironment"` // if it differs; see EnvironmentOn
	ViewOnlyTools      *ViewOnlyTools `yaml:"viewOnlyTools"`
}

// Basis says how a fact was learnt.
type Basis string

// The bases.
const (
	Run  Basis = "run"  // the host was run
	Read Basis = "read" // from its source, its docs or a report
)

// Source is where facts come from. Each fact names one by its key in Profile.Sources.
type Source struct {
	Basis   Basis  `yaml:"basis"`
	Version string `yaml:"version"` // of the host; "unknown" if the source does not say
	Date    string `yaml:"date"`
	Link    string `yaml:"link"`
	Note    string `yaml:"note"`
}

// Recognition tells the host's traffic from that of others.
type Recognition struct {
	Source string   `yaml:"source"`
	Names  []string `yaml:"names"` // of clientInfo; * stands for any text
}

// Client is how the host connects.
type Client struct {
	Source       string        `yaml:"source"`
	Protocol     string        `yaml:"protocol"`    // the version that it tries first
	URLProtocol  string        `yaml:"urlProtocol"` // the same for a URL, if that differs
	Fallback     string        `yaml:"fallback"`    // the version in initialize, after server/discover was refused
	Info         rawjson.Value `yaml:"info"`
	Capabilities rawjson.Value `yaml:"capabilities"`
}

// ProtocolFor returns the version that the host tries first, for a URL or for a command.
func (c *Client) ProtocolFor(isURL bool) string {
	if isURL {
		return cmp.Or(c.URLProtocol, c.Protocol)
	}
	return c.Protocol
}

// Extension returns the settings with which the host advertises an extension. They are absent if it does not.
func (c *Client) Extension(id string) rawjson.Value { return c.Capabilities.Get("extensions", id) }

// Limits are the most that the host takes.
type Limits struct {
	ToolName         *Limit `yaml:"toolName"` // characters, for a server whose own name has one letter
	Tools            *Limit `yaml:"tools"`    // of all servers together
	DescriptionBytes *Limit `yaml:"descriptionBytes"`
	ResultBytes      *Limit `yaml:"resultBytes"` // of text
	StartSeconds     *Limit `yaml:"startSeconds"`
	CallSeconds      *Limit `yaml:"callSeconds"`
}

// Limit is a number, and what happens past it.
type Limit struct {
	Source string `yaml:"source"`
	Max    int    `yaml:"max"`
	Effect Effect `yaml:"effect"`
	Note   string `yaml:"note"`
}

// ExceededBy reports whether a number is past the limit. Nothing is past one that is not known.
func (l *Limit) ExceededBy(n int) bool { return l != nil && n > l.Max }

// NamedLimit is a limit with its key in the file.
type NamedLimit struct {
	Key string
	*Limit
}

// Known returns the limits that the profile has.
func (l Limits) Known() []NamedLimit {
	return slices.DeleteFunc([]NamedLimit{
		{"toolName", l.ToolName},
		{"tools", l.Tools},
		{"descriptionBytes", l.DescriptionBytes},
		{"resultBytes", l.ResultBytes},
		{"startSeconds", l.StartSeconds},
		{"callSeconds", l.CallSeconds},
	}, func(named NamedLimit) bool { return named.Limit == nil })
}

// View is what the host offers the view of an App.
type View struct {
	Source       string              `yaml:"source"`
	Info         rawjson.Value       `yaml:"info"`         // hostInfo
	Capabilities rawjson.Value       `yaml:"capabilities"` // hostCapabilities
	Context      rawjson.Value       `yaml:"context"`      // the part of hostContext that is the same for every user
	Sandbox      []string            `yaml:"sandbox"`      // tokens besides allow-scripts and allow-same-origin
	Permissions  []string            `yaml:"permissions"`  // those of _meta.ui.permissions that it grants
	CSP          map[string][]string `yaml:"csp"`          // by directive, what it allows without a declaration
}

// ViewOnlyTools says what a host without ui does with a tool that only a view should call.
type ViewOnlyTools struct {
	Source string `yaml:"source"`
	Hidden bool   `yaml:"hidden"` // it does not offer the tool to its model
}

// Name returns what a sentence calls the host.
func (p *Profile) Name() string { return cmp.Or(p.Title, p.ID) }

// WasRun reports whether any fact comes from running the host.
func (p *Profile) WasRun() bool {
	for _, source := range p.Sources {
		if source.Basis == Run {
			return true
		}
	}
	return false
}

// Version returns the version that the host gave as a client when it was profiled, or "".
func (p *Profile) Version() string {
	if p.Client == nil {
		return ""
	}
	return p.Client.Info.Get("version").Text()
}

// IsOlderThan reports whether the version in a recorded clientInfo is later than the profile's.
func (p *Profile) IsOlderThan(recorded string) bool {
	profiled := versionNumbers(p.Version())
	return profiled != nil && slices.Compare(profiled, versionNumbers(recorded)) < 0
}

// versionNumbers returns 1, 2 and 3 for v1.2.3-beta.
func versionNumbers(version string) (numbers []int) {
	release, _, _ := strings.Cut(strings.TrimPrefix(version, "v"), "-")
	for part := range strings.SplitSeq(release, ".") {
		number, err := strconv.Atoi(part)
		if err != nil {
			break
		}
		numbers = append(numbers, number)
	}
	return numbers
}

// EraWith returns the era in which the host speaks to a server whose latest era is the given one.
func (p *Profile) EraWith(server mcp.Era, isURL bool) mcp.Era {
	if server == mcp.EraModern && p.Client != nil && mcp.IsModern(p.Client.ProtocolFor(isURL)) {
		return mcp.EraModern
	}
	return mcp.EraLegacy
}

// matchesAny reports whether a text fits one of some patterns, in which * stands for any text.
func matchesAny(patterns []string, text string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool { return matches(pattern, text) })
}

func matches(pattern, text string) bool {
	parts := strings.Split(pattern, "*")
	if len(parts) == 1 {
		return pattern == text
	}
	rest, fits := strings.CutPrefix(text, parts[0])
	for _, part := range parts[1 : len(parts)-1] {
		_, after, found := strings.Cut(rest, part)
		fits = fits && found
		rest = after
	}
	return fits && strings.HasSuffix(rest, parts[len(parts)-1])
}
