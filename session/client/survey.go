package client

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

const mostPages = 1000

// ErrEndlessList means that a survey is complete but for a list whose pages did not end.
var ErrEndlessList = errors.New("the server's list does not end")

// Survey lists all that the server declares, and reads the views that its tools point at. It calls no tool.
// The answers are in the capture; so is a refusal, which is no error here.
func (c *Client) Survey(ctx context.Context) error {
	var endless error
	var views []string
	for _, listing := range protocol.Listings {
		if declared := c.session().capabilities.Get(listing.Capability); !declared.Exists() || declared == "null" || declared == "false" {
			continue
		}
		err := c.list(ctx, listing, func(item rawjson.Value) {
			if listing.Method == protocol.ListTools {
				views = append(views, viewsOf(item)...)
			}
		})
		if errors.Is(err, ErrEndlessList) {
			endless = err
		} else if err != nil {
			return err
		}
	}
	read := map[string]bool{}
	for _, uri := range views {
		if !read[uri] {
			read[uri] = true
			if _, err := c.ask(ctx, protocol.ReadResource, single("uri", rawjson.Quote(uri))); err != nil {
				return err
			}
		}
	}
	return endless
}

// ask is Call for a survey: a refusal gives an absent result.
func (c *Client) ask(ctx context.Context, method string, params rawjson.Value) (rawjson.Value, error) {
	result, err := c.Call(ctx, method, params)
	if _, refused := errors.AsType[*Error](err); refused {
		return "", nil
	}
	return result, err
}

func (c *Client) list(ctx context.Context, listing protocol.Listing, visit func(item rawjson.Value)) error {
	var params rawjson.Value
	seen := map[rawjson.Value]bool{}
	for range mostPages {
		page, err := c.ask(ctx, listing.Method, params)
		if err != nil {
			return err
		}
		for _, item := range page.Get(listing.Key).Items() {
			visit(item)
		}
		cursor := page.Get("nextCursor")
		// An empty cursor is a cursor in the modern era, but many servers write it for "no more".
		if !cursor.IsString() || cursor == `""` && (seen[cursor] || !c.session().modern) {
			return nil
		}
		if seen[cursor] {
			return fmt.Errorf("%w: %s gave the same nextCursor twice", ErrEndlessList, listing.Method)
		}
		seen[cursor.Clone()] = true
		params = single("cursor", cursor)
	}
	return fmt.Errorf("%w: %s still had a nextCursor after %d pages", ErrEndlessList, listing.Method, mostPages)
}

func viewsOf(tool rawjson.Value) []string {
	var views []string
	for _, key := range protocol.ViewKeys {
		if uri := tool.At(key).Text(); strings.HasPrefix(uri, "ui://") {
			views = append(views, strings.Clone(uri))
		}
	}
	return views
}
