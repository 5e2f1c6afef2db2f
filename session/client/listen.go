package client

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/mcparley/mcparley/internal/protocol"
	"github.com/mcparley/mcparley/internal/rawjson"
)

const (
	listenPatience = 2 * time.Second // for an acknowledgement that connecting can do without
	listenPause    = time.Second     // before a broken subscription is opened again
)

// listenForLists asks a modern server for the changes that it says it announces.
func (c *Client) listenForLists(ctx context.Context, s *session) {
	var filter rawjson.Object
	for _, listing := range protocol.Listings {
		if s.declares(listing.Capability, "listChanged") {
			filter = filter.With(listing.Capability+"ListChanged", "true")
		}
	}
	if len(filter) > 0 {
		ctx, cancel := context.WithTimeout(ctx, listenPatience)
		defer cancel()
		_, _ = c.listen(context.Background(), s, filter.Value(), func() {}).wait(ctx) // Lists are of use without it.
	}
}

// listener holds the outcome of opening a subscription: the filter that the server agreed to, or an error.
type listener chan outcome

func (l listener) tell(news outcome) {
	select {
	case l <- news:
	default:
	}
}

func (l listener) wait(ctx context.Context) (agreed rawjson.Value, err error) {
	select {
	case news := <-l:
		return news.result, news.err
	case <-ctx.Done():
		return "", context.Cause(ctx)
	}
}

// listen keeps a modern subscription open until life or the period ends, or else calls onEnd when the server ends it.
func (c *Client) listen(life context.Context, s *session, filter rawjson.Value, onEnd func()) listener {
	opened := make(listener, 1)
	c.background(life, func(ctx context.Context) {
		for {
			broke, err := c.listenOnce(ctx, s, filter, opened)
			opened.tell(outcome{err: err})
			if ctx.Err() != nil || s.conn.Life().Err() != nil || broke && sleep(ctx, listenPause) != nil {
				return
			} else if !broke {
				onEnd()
				return
			}
		}
	})
	return opened
}

// listenOnce returns why a subscription ended, and whether that was a working stream's breaking, as gateways break idle ones.
func (c *Client) listenOnce(ctx context.Context, s *session, filter rawjson.Value, opened listener) (broke bool, err error) {
	id, worked := c.nextID(), make(listener, 1)
	ctx, tearDown := context.WithCancel(ctx)
	defer tearDown()
	defer c.watch(func(method string, params rawjson.Value) {
		if method == protocol.Acknowledged && params.Get("_meta", protocol.MetaSubscription).Equal(id) {
			worked.tell(outcome{})
			opened.tell(outcome{result: params.Get("notifications")})
		} else if method == protocol.Cancelled && params.Get("requestId").Equal(id) {
			tearDown()
		}
	})()
	if _, err = c.await(ctx, s, id, protocol.Listen, single("notifications", filter)); err == nil {
		return false, errors.New("the server ended the subscription")
	}
	_, refused := errors.AsType[*Error](err)
	return len(worked) > 0 && !refused && ctx.Err() == nil, err
}

// Subscribe asks to be told when a resource changes. The notifications are in the capture.
func (c *Client) Subscribe(ctx context.Context, uri string) error {
	s, err := c.session()
	if err != nil || slices.Contains(c.State().Subscriptions, uri) {
		return err
	}
	return c.subscribe(ctx, s, uri)
}

func (c *Client) subscribe(ctx context.Context, s *session, uri string) (err error) {
	life, end := context.WithCancel(context.Background())
	c.update(func() { c.subscriptions[uri] = end })
	if s.modern {
		waiting, cancel := c.withTimeout(ctx)
		defer cancel()
		var agreed rawjson.Value
		agreed, err = c.listen(life, s, single("resourceSubscriptions", rawjson.Marshal([]string{uri})), func() { c.forget(uri) }).wait(waiting)
		if err == nil && !slices.Contains(agreed.Get("resourceSubscriptions").Texts(), uri) {
			err = fmt.Errorf("the server left %s out of the subscription that it acknowledged", uri)
		}
	} else {
		_, err = c.call(ctx, s, "resources/subscribe", single("uri", rawjson.Quote(uri)))
	}
	if err != nil {
		c.forget(uri)
	}
	return err
}

// Unsubscribe undoes Subscribe.
func (c *Client) Unsubscribe(ctx context.Context, uri string) error {
	c.forget(uri)
	if c.State().Era != protocol.EraLegacy {
		return nil
	}
	_, err := c.Call(ctx, "resources/unsubscribe", single("uri", rawjson.Quote(uri)))
	return err
}

func (c *Client) forget(uri string) {
	c.update(func() {
		if end := c.subscriptions[uri]; end != nil {
			end()
		}
		delete(c.subscriptions, uri)
	})
}
