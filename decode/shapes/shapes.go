// Package shapes holds the shape of every message of the protocol, of Tasks and of Apps, and checks messages against
// it. The table is in the files named table_*.go.
package shapes

import (
	"github.com/mcparley/mcparley/internal/lib/mcp"
	"github.com/mcparley/mcparley/internal/lib/rawjson"
)

// Problem is the way in which a value breaks its shape.
type Problem int

// The problems.
const (
	Missing    Problem = iota // a required key is absent
	WrongValue                // a value has the wrong type, or is not one of those allowed
	WrongKey                  // a key is misspelt, or has no meaning here
)

// Harm is what a fault does to the receiver.
type Harm int

// The harms, gravest first.
const (
	Refused   Harm = iota // an official SDK refuses the whole message
	Ignored               // the message passes, but the value has no effect
	Tolerated             // it breaks the specification, and official SDKs accept it
)

// Fault is one place where a message breaks its shape.
type Fault struct {
	Problem Problem
	Harm    Harm
	Pointer rawjson.Pointer // from the params, the result or the error
	Pattern string          // Pointer with * for each index and each free key, so that repeats can be grouped
	Owner   string          // the listed item that holds it, such as `tool "search"`, if there is one
	Found   rawjson.Value
	Allowed string // such as "a string"

	WrongType bool // Found is not even of the right JSON type
	Optional  bool // Found is null, under a key that may be left out

	// NearMiss is the key that was written for a Missing one, or else the key or value that was probably meant.
	NearMiss  string
	Advice    string // a fix that is particular to this fault
	Extension string // whose shape it is, unless it is the core's
}

// Params checks the params of a request or a notification. A method that the version does not have is not checked.
// A caller that has split the params' _meta gives its members, and any other nil.
func Params(method, version string, params, meta rawjson.Object) []Fault {
	r := revisionOf(version)
	if m := findMethod(method, r); m != nil {
		return checkBody(m.paramsShape(params), r, params, meta)
	}
	return nil
}

// Result checks a result by the method and the version of its request.
func Result(method, version string, result rawjson.Object) []Fault {
	r := revisionOf(version)
	if m := findMethod(method, r); m != nil {
		return checkBody(m.resultShape(result, r), r, result, nil)
	}
	return nil
}

// Error checks the data of an error whose code the version defines.
func Error(version string, failure rawjson.Object) []Fault {
	r := revisionOf(version)
	if e, known := errorShapes[failure.Get("code").Int()]; known && e.in.has(r) {
		return checkBody(e.body, r, failure, nil)
	}
	return nil
}

// Role says whether a method is a request or a notification.
type Role int

// The roles.
const (
	Unknown Role = iota
	Request
	Notification
)

// RoleOf returns what a version makes of a method.
func RoleOf(method, version string) Role {
	m := findMethod(method, revisionOf(version))
	switch {
	case m == nil:
		return Unknown
	case m.result == nil:
		return Notification
	}
	return Request
}

// method is a row of the table.
type method struct {
	name   string
	in     revisions
	params *object
	result *object // nil for a notification
}

var methodsByName = indexMethods(coreMethods, taskMethods, viewMethods)

func indexMethods(tables ...[]method) map[string][]*method {
	byName := map[string][]*method{}
	for _, table := range tables {
		for i := range table {
			byName[table[i].name] = append(byName[table[i].name], &table[i])
		}
	}
	return byName
}

func findMethod(name string, r revision) *method {
	for _, m := range methodsByName[name] {
		if m.in.has(r) {
			return m
		}
	}
	return nil
}

func (m *method) paramsShape(params rawjson.Object) *object {
	if m.name == mcp.Elicit {
		return elicitationShape(params)
	}
	return m.params
}

// resultShape returns nil for a result of a type that only some other extension defines.
func (m *method) resultShape(result rawjson.Object, r revision) *object {
	if r != v20260728 {
		if result.Get("task").Exists() && m.params.has("task") {
			return coreTaskHandle
		}
		return m.result
	}
	switch resultType := result.Get("resultType"); {
	case resultType.Text() == mcp.InputRequired:
		return inputRequiredResult
	case resultType.Text() == mcp.TaskHandle:
		return taskHandle
	case resultType.Text() == mcp.Complete, !resultType.IsString():
		return m.result
	}
	return nil
}
