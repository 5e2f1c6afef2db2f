package hostconfig

import (
	"errors"
	"fmt"
	"slices"

	"github.com/kballard/go-shellquote"

	"github.com/mcparley/mcparley/internal/lib/words"
)

// FaultKind is one thing that can be wrong in a config.
type FaultKind int

// The kinds of fault.
const (
	UnreadableFile FaultKind = iota + 1
	InvalidEntry
	DuplicateEntry
	MisspelledKey
	UnsetVariable // the server cannot be reached without it
	EmptyVariable // the host goes on without it
	MissingCommand
)

// Fault is something wrong that shows without starting a server. Its text may quote the file.
type Fault struct {
	Kind         FaultKind
	Host, File   string
	Message, Fix string
}

func (f *file) fault(kind FaultKind, message, fix string) Fault {
	return Fault{Kind: kind, Host: f.host.name, File: f.path, Message: message, Fix: fix}
}

// Faults returns what is wrong with the entry, causes first.
func (s Server) Faults() []Fault {
	faults := slices.Concat(faultFinder{s}.misspelledKeys(), faultFinder{s}.rejectedKeys())
	if s.problem == nil {
		faults = append(faults, faultFinder{s}.launchFaults()...)
	} else {
		faults = append(faults, faultFinder{s}.invalid(errors.Unwrap(s.problem)))
	}
	faults = append(faults, faultFinder{s}.duplicates()...)
	secrets := s.secrets()
	for i := range faults {
		faults[i].Message = secrets.Text(faults[i].Message)
	}
	return faults
}

// faultFinder looks for what is wrong with an entry.
type faultFinder struct{ server Server }

func (finder faultFinder) invalid(cause error) Fault {
	return finder.server.file.fault(InvalidEntry, fmt.Sprintf("The entry is unusable: %v.", cause), "Correct the entry.")
}

func (finder faultFinder) rejectedKeys() (faults []Fault) {
	s := finder.server
	fix := "Remove the key."
	if s.Wrapped {
		fix = fmt.Sprintf("Run `mcparley unwrap %s`.", shellquote.Join(s.Name))
	}
	for _, key := range s.file.host.entry.remoteOnlyKeys {
		if s.settings.Get("command").Exists() && s.settings.Get(key).Exists() {
			faults = append(faults, s.file.fault(InvalidEntry, fmt.Sprintf("%s rejects %s beside command.", s.Host, key), fix))
		}
	}
	return faults
}

func (finder faultFinder) launchFaults() (faults []Fault) {
	s := finder.server
	r := s.resolver(nil)
	target, err := r.target(s.real, nil)
	for _, p := range r.unset {
		if !p.isInput() {
			faults = append(faults, finder.unsetFault(p))
		}
	}
	if len(r.missing) > 0 || errors.Is(err, errNotHTTP) && s.WhyUncheckable() != "" {
		return faults
	}
	if err != nil {
		return append(faults, finder.invalid(err))
	}
	if s.Wrapped {
		faults = append(faults, finder.proxyFaults(target.Dir, target.Env)...)
	}
	if target.URL != "" {
		return faults
	}
	if _, err := s.file.machine.findCommand(target.Command[0], target.Dir, target.Env); err != nil {
		faults = append(faults, s.file.fault(MissingCommand, fmt.Sprintf("%s cannot start the server: %v.", s.Host, err),
			"Install the program, or give its full path, with each argument as a word of its own."))
	}
	return faults
}

func (finder faultFinder) unsetFault(p unsetPlaceholder) Fault {
	s := finder.server
	fix := fmt.Sprintf("Set %s where you start %s, or put the value in the entry.", p.name, s.Host)
	if p.isFile() {
		fix = "Create the file, or correct its path."
	}
	if p.effect != "" {
		return s.file.fault(EmptyVariable, fmt.Sprintf("%s in %s is not set, so %s.", p.written, p.place, p.effect), fix)
	}
	return s.file.fault(UnsetVariable, fmt.Sprintf("%s in %s is not set.", p.written, p.place), fix)
}

// proxyFaults checks that the host can still start the proxy of a wrapped entry.
func (finder faultFinder) proxyFaults(dir string, env []string) []Fault {
	s := finder.server
	written, _ := parseDefinition(s.file.host, s.settings)
	program, _ := s.resolver(nil).expand(s.file.host.variables, written.command[0])
	if _, err := s.file.machine.findCommand(s.file.expandHome(program), dir, env); err != nil {
		return []Fault{s.file.fault(MissingCommand, fmt.Sprintf("%s cannot start the proxy: %v.", s.Host, err),
			fmt.Sprintf("Run `mcparley wrap %s` to mend the path, or unwrap the entry.", shellquote.Join(s.Name)))}
	}
	return nil
}

func (finder faultFinder) duplicates() []Fault {
	s := finder.server
	var places []string
	for _, other := range slices.Concat(s.stronger, s.weaker) {
		if s.UserFile() == "" || other.UserFile() == "" {
			places = append(places, other.place())
		}
	}
	if places == nil {
		return nil
	}
	outcome := "uses only the one in " + s.place()
	if s.file.host.merges {
		outcome = "merges them key by key with the one in " + s.place()
	}
	message := fmt.Sprintf("The entry is also in %s. %s %s.", words.List(places), s.Host, outcome)
	return []Fault{s.file.fault(DuplicateEntry, message, "If that is not what you meant, remove or rename one.")}
}

// place names the entry's file, and its scope if the file has several.
func (s Server) place() string {
	if s.keys[0] == localRoot && len(s.keys) > 2 {
		return s.File + " (for this project)"
	}
	return s.File
}

// WhyUncheckable says why a check of every server leaves out a sound entry, or returns "".
func (s Server) WhyUncheckable() string {
	if s.problem != nil {
		return ""
	}
	command := "mcparley check " + shellquote.Join("--server", s.Name, "--config", s.File)
	if s.Sandboxed() {
		return fmt.Sprintf("%s runs it in a sandbox; to run it without one: %s", s.Host, command)
	}
	if socketURL().MatchString(s.real.url) {
		return "mcparley does not connect to a socket or a pipe"
	}
	r := s.resolver(nil)
	_, _ = r.target(s.real, nil) // Only the placeholders matter here.
	if i := slices.IndexFunc(r.unset, unsetPlaceholder.isInput); i >= 0 {
		return fmt.Sprintf("%s asks you for %s; to give it: %s --env %s",
			s.Host, r.unset[i].written, command, shellquote.Join(r.unset[i].name+"=VALUE"))
	}
	return ""
}
