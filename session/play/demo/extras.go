package demo

import (
	"cmp"
	"fmt"
	"net/url"
	"strings"

	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// This file holds what the server offers for a user to try by hand.

const (
	climateURI = "weather://climate/"
	tripForm   = `{"inputRequests":{"trip":{"method":"` + mcp.Elicit + `",` +
		`"params":{"mode":"form","message":"Tell me about the trip.",` +
		`"requestedSchema":{"type":"object","properties":{` +
		`"activity":{"type":"string","title":"Activity","enum":["sightseeing","hiking","surfing"]},` +
		`"days":{"type":"integer","title":"Days","minimum":1,"maximum":14,"default":3},` +
		`"evenings":{"type":"boolean","title":"Out in the evenings","default":false}},"required":["activity"]}}}}}`
)

func plan(params rawjson.Value) reply {
	answer := params.Get("inputResponses", "trip")
	switch {
	case !params.Get("_meta", mcp.MetaCapabilities, "elicitation").IsObject():
		return refusal(mcp.CodeMissingCapability, "A plan needs to ask you about the trip",
			`{"requiredCapabilities":{"elicitation":{"form":{}}}}`)
	case !answer.Exists():
		return result(mcp.InputRequired, tripForm)
	case answer.Get("action").Text() != "accept":
		return textResult("No plan, then. A hat is never wrong.")
	}
	trip := answer.Get("content")
	luggage := "a hat and sunscreen"
	if trip.Get("evenings").IsTrue() {
		luggage = "a hat, sunscreen and a jacket"
	}
	return textResult(fmt.Sprintf("For %s days of %s in %s, pack %s.",
		cmp.Or(trip.Get("days"), "a few"), trip.Get("activity").Text(),
		params.Get("arguments", "city").Text(), luggage))
}

func briefing(params rawjson.Value) reply {
	city := params.Get("arguments", "city").Text()
	if params.Get("name").Text() != "briefing" || city == "" {
		return refusal(mcp.CodeInvalidParams, "The only prompt is briefing, and it needs a city", "")
	}
	text := "Write a one-minute weather briefing for listeners in " + city + "."
	content := `{"type":"text","text":` + rawjson.Quote(text) + `}`
	return result(mcp.Complete, `{"messages":[{"role":"user","content":`+content+`}]}`)
}

func (w *weather) read(uri string) reply {
	item := chartView + `,"text":` + rawjson.Quote(w.chartDocument())
	escaped, isClimate := strings.CutPrefix(uri, climateURI)
	if city, err := url.PathUnescape(escaped); isClimate && err == nil {
		text := "# " + city + "\n\n- **Summer**: dry, 28 °C\n- **Winter**: mild, 15 °C\n"
		item = `"uri":` + rawjson.Quote(uri) + `,"mimeType":"text/markdown","text":` + rawjson.Quote(text)
	} else if uri != "ui://weather/chart" {
		return refusal(mcp.CodeInvalidParams, "Unknown resource", "")
	}
	return result(mcp.Complete, `{"contents":[{`+item+`}],`+cacheable+`}`)
}

func completeCity(typed string) reply {
	cities := []string{}
	for _, city := range []string{"Faro", "Lisbon", "Madrid", "Porto", "Seville"} {
		if strings.HasPrefix(strings.ToLower(city), strings.ToLower(typed)) {
			cities = append(cities, city)
		}
	}
	return result(mcp.Complete, `{"completion":{"values":`+rawjson.Marshal(cities)+`}}`)
}
