package redact

import (
	"math"
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/pelletier/go-toml/v2"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"

	"github.com/mcparley/mcparley/internal/lib/lazy"
)

// Gitleaks' patterns are slow, so they are tried only around words that could be a token.
const (
	minTokenLength = 16
	maxTokenLength = 2_000 // anything longer is data in base64
	maxTokenLead   = 60    // bytes before a token in which its vendor may be named
)

// vendorRule is a rule of Gitleaks. Its own loader compiles every pattern, where a capture needs a few at most.
type vendorRule struct {
	ID          string
	Regex       string
	Path        string // of the files that it is meant for
	Keywords    []string
	Entropy     float64
	SecretGroup int

	pattern func() *regexp.Regexp
}

var vendorRules = sync.OnceValue(func() []vendorRule {
	var config struct{ Rules []vendorRule }
	if err := toml.Unmarshal([]byte(gitleaks.DefaultConfig), &config); err != nil {
		panic(err) // The text is part of the program, and a test reads it.
	}
	// The generic rule goes by names, as isSecretKey does, and would take the ids in a result for keys.
	rules := slices.DeleteFunc(config.Rules, func(r vendorRule) bool {
		return r.Path != "" || r.ID == "generic-api-key"
	})
	for i := range rules {
		rules[i].pattern = lazy.Regexp(rules[i].Regex)
	}
	return rules
})

// maskVendorTokens masks the tokens that Gitleaks knows.
func (s *Secrets) maskVendorTokens(text string) string {
	edit := editor{text: text}
	for start := 0; start < len(text); start++ {
		end := start
		for end < len(text) && isTokenByte[text[end]] {
			end++
		}
		if end-start < minTokenLength {
			start = end
			continue
		}
		if word := strings.TrimRight(text[start:end], ".:"); couldBeToken(word) {
			from := max(edit.done, start-maxTokenLead)
			if first, last := findVendorToken(text[from:start+len(word)], start-from); last > 0 {
				edit.replace(from+first, from+last, s.hide(text[from+first:from+last]))
			}
		}
		start = end
	}
	return edit.finish()
}

var isTokenByte = func() (table [256]bool) {
	for i := range table {
		table[i] = isLetter(byte(i)) || isDigit(byte(i)) || strings.IndexByte("_-.~+/=:", byte(i)) >= 0
	}
	return table
}()

func couldBeToken(word string) bool {
	return len(word) >= minTokenLength && len(word) <= maxTokenLength && changesOfKind(word) >= minChangesOfKind
}

// findVendorToken returns the bounds of a token that ends in the word at text[word:], or zeros.
func findVendorToken(text string, word int) (start, end int) {
	for _, index := range vendorKeywords().rulesIn(strings.ToLower(text)) {
		rule := &vendorRules()[index]
		for _, match := range rule.pattern().FindAllStringSubmatchIndex(text, -1) {
			start, end = rule.secretIn(match)
			secret := text[start:end]
			insideData := start > 0 && (isLetter(text[start-1]) || isDigit(text[start-1]) || text[start-1] == '+')
			isName := !strings.ContainsAny(secret, digits) // such as s.toLocaleDateStringFormat in a script
			if end > word && !insideData && !isName && entropy(secret) > rule.Entropy {
				return start, end + len(restOfToken().FindString(text[end:]))
			}
		}
	}
	return 0, 0
}

var vendorKeywords = sync.OnceValue(func() *keywordIndex {
	return newKeywordIndex(vendorRules(), func(r vendorRule) []string { return r.Keywords })
})

// Some patterns match only the start of a token.
var restOfToken = lazy.Regexp(`^[\w-]*`)

// secretIn returns the bounds of the rule's group, else of the first group that matched, else of the whole match.
func (r *vendorRule) secretIn(match []int) (start, end int) {
	for group := max(1, r.SecretGroup); 2*group < len(match); group++ {
		start = match[2*group]
		end = match[2*group+1]
		if end-start >= minSecretLength {
			return start, end
		}
	}
	return match[0], match[1]
}

// entropy returns the Shannon entropy of text, in bits a byte.
func entropy(text string) (bits float64) {
	var counts [256]int
	for i := range len(text) {
		counts[text[i]]++
	}
	for _, count := range counts {
		if count > 0 {
			share := float64(count) / float64(len(text))
			bits -= share * math.Log2(share)
		}
	}
	return bits
}
