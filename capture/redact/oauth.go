package redact

import (
	"net/url"

	"github.com/mcparley/mcparley/internal/lib/lazy"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

var (
	oauthSecret = lazy.Regexp(`(?i)(token|secret|assertion|verifier|state|password)$`)
	formField   = lazy.Regexp(`(^|&)([\w.-]+)=([^&]+)`)
	// The closing quote is optional, since a body may have been cut short.
	jsonField = lazy.Regexp(`("(?:[^"\\]|\\.)*")(\s*:\s*)"((?:[^"\\]|\\.)+)"?`)
	anyJWT    = lazy.Regexp(`eyJ[\w-]+\.[\w-]+\.[\w.-]*`)
)

// OAuth masks the secrets in a form or a JSON body of a sign-in, and leaves the rest as it was written.
func (s *Secrets) OAuth(body string) string {
	body = replaceGroups(jsonField(), body, func(group []string) string {
		if !oauthSecret().MatchString(rawjson.Value(group[1]).Text()) {
			return group[0]
		}
		return group[1] + group[2] + `"` + s.hide(rawjson.Value(`"`+group[3]+`"`).Text()) + `"`
	})
	body = anyJWT().ReplaceAllStringFunc(body, s.hide)
	if _, err := rawjson.Parse(body); err == nil {
		return string(s.JSON(rawjson.Value(body)))
	}
	return s.Text(replaceGroups(formField(), body, func(group []string) string {
		if group[2] != "code" && !oauthSecret().MatchString(group[2]) {
			return group[0]
		}
		if plain, err := url.QueryUnescape(group[3]); err == nil {
			s.hide(plain)
		}
		return group[1] + group[2] + "=" + s.hide(group[3])
	}))
}
