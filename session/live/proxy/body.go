package proxy

import (
	"io"
	"net/http"
	"strconv"
	"strings"
	"sync"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/internal/lib/longtext"
)

// body is a request's or a response's, read to its end or to the limit.
type body struct {
	text  string        // to deliver
	rest  io.Reader     // what follows text, if it is past the limit
	frame capture.Frame // to record
	gap   capture.Frame // why the content could not be recorded, if so
}

// readBody reads and rewrites a body. If that changes it, header is made to agree.
func (g *gateway) readBody(from capture.Source, header http.Header, source io.Reader, length int64) (body, error) {
	text, err := readUpTo(source, length, g.proxy.limit())
	b := body{text: text, frame: capture.Frame{From: from}}
	if len(text) > g.proxy.limit() {
		b.rest = source
		b.gap = tooLong(from, g.proxy.limit())
		return b, err
	}
	if coding := codingOf(header); coding != "" && text != "" && err == nil {
		plain, err := decompress(coding, strings.NewReader(text))
		if err == nil {
			text, err = readUpTo(plain, 0, g.proxy.limit())
		}
		if err != nil {
			b.gap = undecodable(from, err)
			return b, nil
		} else if len(text) > g.proxy.limit() {
			b.gap = tooLong(from, g.proxy.limit())
			return b, nil
		}
	}
	if b.frame = parse(capture.Body, from, text); g.proxy.Rewrite.apply(&b.frame) {
		b.text = string(b.frame.Msg)
		header.Del("Content-Encoding")
		header.Set("Content-Length", strconv.Itoa(len(b.text)))
	}
	return b, err
}

func (b body) content() io.Reader {
	if b.rest != nil {
		return io.MultiReader(strings.NewReader(b.text), b.rest)
	}
	return strings.NewReader(b.text)
}

func (b body) frames(head *capture.HTTP) []capture.Frame {
	b.frame.HTTP = head
	if b.gap.Event != "" {
		return []capture.Frame{b.frame, b.gap}
	}
	return []capture.Frame{b.frame}
}

// readUpTo reads at most one byte more than limit.
func readUpTo(source io.Reader, expected int64, limit int) (string, error) {
	return longtext.Read(io.LimitReader(source, int64(limit)+1), expected)
}

const bufferSize = 128 << 10

// bufferPool is an httputil.BufferPool.
type bufferPool struct{ pool sync.Pool }

var buffers = bufferPool{sync.Pool{New: func() any { return new([bufferSize]byte) }}}

func (p *bufferPool) Get() []byte { return p.pool.Get().(*[bufferSize]byte)[:] }

func (p *bufferPool) Put(buffer []byte) { p.pool.Put((*[bufferSize]byte)(buffer)) }
