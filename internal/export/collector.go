package export

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"strconv"
	"strings"
	"time"

	"github.com/mcparley/mcparley/internal/rawjson"
	"github.com/mcparley/mcparley/internal/words"
)

const (
	tracesPath   = "/v1/traces"
	mostAttempts = 4
	longestPause = 30 * time.Second
)

// Collector takes spans over OTLP/HTTP.
type Collector struct {
	address *url.URL
	header  http.Header
}

// NewCollector checks a collector's URL. One without a path gets the standard path for traces.
func NewCollector(endpoint string, header http.Header) (*Collector, error) {
	address, err := url.Parse(endpoint)
	if err != nil || address.Scheme != "http" && address.Scheme != "https" || address.Host == "" {
		return nil, errors.New("give a collector's http or https URL, such as http://localhost:4318")
	}
	if strings.Trim(address.Path, "/") == "" {
		address.Path = tracesPath
	}
	header.Set("Content-Type", jsonType)
	return &Collector{address, header}, nil
}

// Host names the collector without its credentials.
func (c *Collector) Host() string { return c.address.Host }

// Send delivers an excerpt's spans, and returns how many.
func (c *Collector) Send(ctx context.Context, e *Excerpt) (int, error) {
	sent, err := eachBatch(ctx, e, func(request rawjson.Value) error {
		for attempt := 1; ; attempt++ {
			pause, err := c.post(ctx, request)
			if pause < 0 || attempt == mostAttempts {
				return err
			}
			select {
			case <-ctx.Done():
				return ctx.Err()
			case <-time.After(min(pause, longestPause)):
			}
		}
	})
	if err != nil && sent > 0 {
		err = fmt.Errorf("after %s: %w", words.Count(sent, "span"), err)
	}
	return sent, err
}

// A redirect is not followed, since the headers hold credentials for this host alone.
var collectorClient = &http.Client{
	Timeout:       time.Minute,
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// post sends one request. The pause is negative unless the collector asks for another try (OTLP, "Retryable Response Codes").
func (c *Collector) post(ctx context.Context, body rawjson.Value) (pause time.Duration, err error) {
	request, err := http.NewRequestWithContext(ctx, http.MethodPost, c.address.String(), strings.NewReader(string(body)))
	if err != nil {
		return -1, err
	}
	request.Header, request.Host = c.header, c.header.Get("Host")
	response, err := collectorClient.Do(request)
	if err != nil {
		return -1, fmt.Errorf("cannot reach the collector at %s: %w; OTLP over HTTP is usually on port 4318", c.Host(), errors.Unwrap(err))
	}
	defer response.Body.Close()
	text, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // The status tells enough without it.
	answer, _ := rawjson.Parse(string(text))
	if response.StatusCode/100 == 2 {
		partial := answer.Get("partialSuccess")
		if rejected := strings.Trim(string(partial.Get("rejectedSpans")), `"`); rejected != "" && rejected != "0" {
			return -1, fmt.Errorf("the collector at %s rejected %s of the spans: %s", c.Host(), rejected, words.Clip(partial.Get("errorMessage").Text(), 300))
		}
		return -1, nil
	}
	reason := cmp.Or(answer.Get("message").Text(), strings.Join(strings.Fields(string(text)), " "), "no reason given")
	err = fmt.Errorf("the collector at %s answered HTTP %d: %s", c.Host(), response.StatusCode, words.Clip(reason, 300))
	switch response.StatusCode {
	case http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable, http.StatusGatewayTimeout:
		seconds, _ := strconv.ParseUint(cmp.Or(response.Header.Get("Retry-After"), "1"), 10, 16)
		return time.Duration(seconds) * time.Second, err
	}
	return -1, err
}
