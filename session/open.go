package session

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/mcparley/mcparley/capture"
	"github.com/mcparley/mcparley/capture/importer"
	"github.com/mcparley/mcparley/decode/catalog"
)

// maxSearchedBytes is the size up to which a file is searched for further captures.
// In a larger file the search would delay the first screen.
const maxSearchedBytes = 64 << 20

// Opener opens captures and other tools' logs, without indexing their frames yet: call Load or Follow.
// All but a capture that is alone in a plain file is converted to a temporary capture.
type Opener struct {
	Catalog *catalog.Catalog
	// Early returns at a log's first frames, and goes on to convert it as it grows, until the session is closed.
	// The session's Header then has only what the start of the log shows.
	Early bool
}

// Open is Opener.Open, with a log converted to its end.
func Open(path string, extensions *catalog.Catalog) (*Session, error) {
	return Opener{Catalog: extensions}.Open(context.Background(), path)
}

// Read is Opener.Read, with the stream converted to its end.
func Read(name string, stream io.Reader, extensions *catalog.Catalog) (*Session, error) {
	return Opener{Catalog: extensions}.Read(context.Background(), name, stream)
}

// Open opens a file.
func (o Opener) Open(ctx context.Context, path string) (*Session, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	info, err := file.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return o.convert(ctx, path, importer.Stream(file))
	}
	reader, err := capture.Open(path)
	if errors.Is(err, capture.ErrNotCapture) {
		return o.convert(ctx, path, importer.File(file))
	}
	if err != nil {
		return nil, errors.Join(fmt.Errorf("%s: %w", path, err), file.Close())
	}
	searchable := !reader.Live() && info.Size() <= maxSearchedBytes
	if searchable && importer.Joined(io.NewSectionReader(file, 0, info.Size())) {
		_ = reader.Close() // It was only read.
		return o.convert(ctx, path, importer.File(file))
	}
	_ = file.Close() // It was only read.
	return newSession(path, reader, o.Catalog, func() {}), nil
}

// Read opens a stream.
func (o Opener) Read(ctx context.Context, name string, stream io.Reader) (*Session, error) {
	return o.convert(ctx, name, importer.Stream(io.NopCloser(stream)))
}

func (o Opener) convert(ctx context.Context, name string, log importer.Log) (*Session, error) {
	conversion, err := importer.Start(ctx, log, o.Early)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	reader, err := capture.Open(conversion.Path())
	if err != nil {
		conversion.Close()
		return nil, fmt.Errorf("%s: %w", name, err)
	}
	reader.Header = conversion.Header()
	s := newSession(name, reader, o.Catalog, conversion.Close)
	s.source.inputs[0].log = &convertedLog{name: name, conversion: conversion}
	return s, nil
}
