package savedcalls

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/mcparley/mcparley/capture/redact"
	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// secretHider writes ${VARIABLE} in place of each secret in the values that are to be saved.
type secretHider struct {
	variables variables
	secrets   redact.Secrets
	learned   variables // the values of new variables, where a draft had them
	newNames  []string
}

// newSecretHider takes for secrets what is named or shaped like one, and the variables that the file's text uses.
func newSecretHider(all variables, text string) *secretHider {
	h := &secretHider{variables: maps.Clone(all), learned: variables{}}
	h.secrets.Guess = true
	for name, value := range all {
		h.secrets.LearnEnvironment([]string{name + "=" + value})
	}
	for _, groups := range variableSyntax().FindAllStringSubmatch(text, -1) {
		h.secrets.LearnEnvironment([]string{"SECRET=" + all[groups[1]]})
	}
	return h
}

// hide returns a value as the file is to have it. Key is the value's own, or "".
func (h *secretHider) hide(key string, value rawjson.Value) rawjson.Value {
	if !value.Exists() {
		return value
	}
	// The masker judges a value by the keys above it, so it is given the value as it would be in a call.
	params := rawjson.Object{}.With("arguments", rawjson.Object{}.With(key, value).Value()).Value()
	masked := h.secrets.JSON(rawjson.Object{}.With("params", params).Value())
	return h.replace(key, value, masked.Get("params", "arguments", key))
}

func (h *secretHider) hideExpected(equals rawjson.Object) (hidden rawjson.Object) {
	for _, expectation := range equals {
		key := expectation.Key[strings.LastIndexByte(expectation.Key, '/')+1:]
		hidden = append(hidden, rawjson.Member{Key: expectation.Key, Value: h.hide(key, expectation.Value)})
	}
	return hidden
}

// replace walks a value beside its masked form.
func (h *secretHider) replace(key string, value, masked rawjson.Value) rawjson.Value {
	var children []rawjson.Value
	for _, child := range masked.Children() {
		children = append(children, child)
	}
	if value.Len() > 0 && value.Len() == len(children) && keysAgree(value, masked) {
		return value.Rewrite(func(childKey, child rawjson.Value) (rawjson.Value, rawjson.Value) {
			maskedChild := children[0]
			children = children[1:]
			return childKey, h.replace(cmp.Or(childKey.Text(), key), child, maskedChild)
		})
	}
	text := string(value)
	if value.IsString() {
		text = value.Text()
	}
	if redact.Count(string(masked)) > 0 {
		return rawjson.Quote(h.withVariable(key, text, masked.Text()))
	}
	if value.IsString() {
		return rawjson.Quote(escapeVariables(text))
	}
	return value
}

// keysAgree is false if a key is itself a secret.
func keysAgree(value, masked rawjson.Value) bool {
	return slices.EqualFunc(value.Object(), masked.Object(), func(a, b rawjson.Member) bool { return a.Key == b.Key })
}

func escapeVariables(text string) string { return strings.ReplaceAll(text, "${", "$${") }

// withVariable keeps the text around a single secret, as in "Bearer ${TOKEN}". Otherwise all of it is the secret.
func (h *secretHider) withVariable(key, text, masked string) string {
	before, after, _ := strings.Cut(masked, redact.Mask)
	secret, hasBefore := strings.CutPrefix(text, before)
	secret, hasAfter := strings.CutSuffix(secret, after)
	if !hasBefore || !hasAfter || secret == "" || redact.Count(masked) > 1 || strings.HasSuffix(before, "$") {
		return "${" + h.nameOf(key, text) + "}"
	}
	return escapeVariables(before) + "${" + h.nameOf(key, secret) + "}" + escapeVariables(after)
}

var variableName = lazy.Regexp(`^[A-Za-z_]\w*$`)

// nameOf returns the variable that holds a secret, or else a new one that is named after the key.
// It never takes a variable with another value, which would send the server a secret that it has not been given.
func (h *secretHider) nameOf(key, secret string) string {
	for _, name := range slices.Sorted(maps.Keys(h.variables)) {
		if h.variables[name] == secret && variableName().MatchString(name) {
			return name
		}
	}
	base := VariableFor(key)
	name := base
	for count := 2; h.variables[name] != "" || slices.Contains(h.newNames, name); count++ {
		name = base + "_" + strconv.Itoa(count)
	}
	h.newNames = append(h.newNames, name)
	if redact.Count(secret) == 0 {
		h.variables[name] = secret
		h.learned[name] = secret
	}
	return name
}

var (
	wordStart = lazy.Regexp(`([a-z\d])([A-Z])`)
	notInName = lazy.Regexp(`\W+`)
)

// VariableFor names the variable for a secret under a key: MCPARLEY_ARG_API_KEY for apiKey.
// The prefix keeps a key, which a peer chooses, from naming any other variable.
func VariableFor(key string) string {
	name := notInName().ReplaceAllString(wordStart().ReplaceAllString(key, "${1}_$2"), "_")
	return "MCPARLEY_ARG_" + strings.ToUpper(cmp.Or(strings.Trim(name, "_"), "secret"))
}
