package hosts

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
	"github.com/mcparley/mcparley/internal/lib/yamlfile"
)

// Parse reads one host's file, in YAML or JSON. An error starts with name:line:column.
func Parse(name string, text []byte) (*Profile, error) {
	file, err := yamlfile.Parse(name, text, "host", "id: my-host")
	if err != nil {
		return nil, err
	}
	profile := new(Profile)
	if err := file.Decode(profile); err != nil {
		return nil, err
	}
	v := validator{sources: profile.Sources, file: file}
	v.checkProfile(profile)
	if v.err != nil {
		return nil, v.err
	}
	return profile, nil
}

// validator keeps the first field of a profile that makes no sense.
type validator struct {
	sources map[string]Source
	file    *yamlfile.File
	err     error
}

var idPattern = lazy.Regexp(`^[a-z0-9][a-z0-9._-]*$`)

func (v *validator) require(holds bool, field rawjson.Pointer, problem string) {
	if !holds && v.err == nil {
		v.err = v.file.ErrorAt(field, errors.New(problem))
	}
}

func requireOneOf[Word ~string](v *validator, field rawjson.Pointer, word Word, allowed ...Word) {
	if slices.Contains(allowed, word) {
		return
	}
	var names []string
	for _, name := range allowed {
		names = append(names, string(name))
	}
	v.require(false, field, fmt.Sprintf("%q is not one of %s", word, strings.Join(names, ", ")))
}

func (v *validator) checkProfile(p *Profile) {
	v.require(idPattern().MatchString(p.ID), "/id", "expected small letters, digits and -, such as my-host")
	for _, key := range slices.Sorted(maps.Keys(p.Sources)) {
		v.checkSource(rawjson.Pointer("/sources").To(key), p.Sources[key])
	}
	if len(p.Recognize.Names) > 0 {
		v.checkCitation("/recognize", p.Recognize.Source)
	}
	if p.Client != nil {
		v.checkClient(p.Client)
	}
	for i, refusal := range p.Refuses {
		v.checkRefusal(rawjson.Pointer("/refuses").To(strconv.Itoa(i)), refusal)
	}
	for _, limit := range p.Limits.Known() {
		at := rawjson.Pointer("/limits").To(limit.Key)
		v.checkCitation(at, limit.Source)
		v.require(limit.Max > 0, at.To("max"), "expected a number above 0")
		requireOneOf(v, at.To("effect"), limit.Effect, effects...)
	}
	if p.Results != nil {
		v.checkCitation("/results", p.Results.Source)
		requireOneOf(v, "/results/prefers", p.Results.Prefers, parts...)
	}
	v.checkEnvironment("/environment", p.Environment)
	v.checkEnvironment("/windowsEnvironment", p.WindowsEnvironment)
	if p.ViewOnlyTools != nil {
		v.checkCitation("/viewOnlyTools", p.ViewOnlyTools.Source)
	}
	if p.View != nil {
		v.checkCitation("/view", p.View.Source)
		v.checkObject("/view/info", p.View.Info)
		v.checkObject("/view/capabilities", p.View.Capabilities)
		v.checkObject("/view/context", p.View.Context)
	}
}

func (v *validator) checkSource(at rawjson.Pointer, source Source) {
	requireOneOf(v, at.To("basis"), source.Basis, Run, Read)
	v.require(source.Version != "", at.To("version"), "missing; give the host's version, or unknown")
	v.require(isDate(source.Date), at.To("date"), "expected a date such as 2026-12-30")
	v.require(source.Link != "", at.To("link"), "missing; give a URL, or the path of a recording")
}

func (v *validator) checkCitation(at rawjson.Pointer, key string) {
	_, listed := v.sources[key]
	v.require(key != "", at.To("source"), "missing; name an entry of sources")
	v.require(listed, at.To("source"), fmt.Sprintf("sources has no entry %q", key))
}

func (v *validator) checkClient(client *Client) {
	const expected = "expected a protocol version such as " + mcp.Legacy
	v.checkCitation("/client", client.Source)
	v.require(isDate(client.Protocol), "/client/protocol", expected)
	v.require(client.URLProtocol == "" || isDate(client.URLProtocol), "/client/urlProtocol", expected)
	v.require(client.Fallback == "" || isDate(client.Fallback), "/client/fallback", expected)
	v.checkObject("/client/info", client.Info)
	v.require(client.Info.Get("name").IsString(), "/client/info/name", "expected text")
	v.require(client.Info.Get("version").IsString(), "/client/info/version", `expected text in quotes, such as "1.0"`)
	v.checkObject("/client/capabilities", client.Capabilities)
}

func (v *validator) checkEnvironment(at rawjson.Pointer, environment *Environment) {
	if environment != nil {
		v.checkCitation(at, environment.Source)
		v.require(environment.Inherits != nil, at.To("inherits"), `missing; write ["*"] for every variable`)
	}
}

func (v *validator) checkRefusal(at rawjson.Pointer, refusal Refusal) {
	v.checkCitation(at, refusal.Source)
	requireOneOf(v, at.To("what"), refusal.What, kinds...)
	requireOneOf(v, at.To("effect"), refusal.Effect, effects...)
	if refusal.Era != "" {
		requireOneOf(v, at.To("era"), refusal.Era, mcp.EraModern, mcp.EraLegacy)
	}
	for i, flaw := range refusal.When {
		requireOneOf(v, at.To("when", strconv.Itoa(i)), flaw, flaws...)
	}
	for i, pointer := range refusal.At {
		isPointer := strings.HasPrefix(pointer, "/")
		v.require(isPointer, at.To("at", strconv.Itoa(i)), "not a JSON pointer; try /"+pointer)
		v.require(strings.Count(pointer, "**") <= 2, at.To("at", strconv.Itoa(i)), "has ** more than twice")
	}
}

func (v *validator) checkObject(at rawjson.Pointer, value rawjson.Value) {
	_, err := rawjson.Parse(string(value))
	v.require(!value.Exists() || err == nil && value.IsObject(), at, "expected an object that JSON can hold")
}

func isDate(text string) bool {
	_, err := time.Parse(time.DateOnly, text)
	return err == nil
}
