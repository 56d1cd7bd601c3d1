package server

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/google/jsonschema-go/jsonschema"
	"github.com/modelcontextprotocol/go-sdk/mcp"
)

// addTool serves a handler whose arguments are In and whose result is Out as JSON text.
//
// It checks the arguments itself, because the library's own checks quote the value they
// reject. It sends no structured copy of the result, which Claude Code would keep
// in its transcript as it was before the hooks redacted it.
func addTool[In, Out any](
	server *mcp.Server, name string, hints *mcp.ToolAnnotations,
	handle func(context.Context, In) (Out, error), description string,
) {
	schema, err := jsonschema.For[In](nil)
	if err != nil {
		panic(err) // In is one of this package's own types.
	}
	if schema.Properties == nil { // Some clients refuse an object without them.
		schema.Properties = map[string]*jsonschema.Schema{}
	}
	for _, property := range schema.Properties {
		// A Go slice may be nil, but some clients know no union types.
		if slices.Contains(property.Types, "array") {
			property.Type, property.Types = "array", nil
		}
	}
	tool := &mcp.Tool{Name: name, Description: description, Annotations: hints, InputSchema: schema}
	server.AddTool(tool, func(ctx context.Context, request *mcp.CallToolRequest) (*mcp.CallToolResult, error) {
		var in In
		var out Out
		err := decodeArguments(request.Params.Arguments, schema, &in)
		if err == nil {
			out, err = handle(ctx, in)
		}
		return reply(out, err), nil
	})
}

func decodeArguments(raw json.RawMessage, schema *jsonschema.Schema, in any) error {
	if len(raw) == 0 {
		raw = json.RawMessage("{}")
	}
	var given map[string]json.RawMessage
	if json.Unmarshal(raw, &given) != nil {
		return errors.New("the arguments must be an object")
	}
	for name := range given {
		if schema.Properties[name] == nil {
			known := strings.Join(slices.Sorted(maps.Keys(schema.Properties)), ", ")
			return fmt.Errorf("an argument is not known; this tool takes [%s]", known)
		}
	}
	for _, name := range schema.Required {
		if given[name] == nil {
			return fmt.Errorf("the argument %s is required", name)
		}
	}
	if wrong, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(raw, in)); ok {
		// The path also has the names of embedded structs.
		path := strings.Split(wrong.Field, ".")
		name := path[slices.IndexFunc(path, func(step string) bool { return schema.Properties[step] != nil })]
		return fmt.Errorf("the argument %s must be of type %s", name, typeOf(schema.Properties[name]))
	}
	return nil
}

func typeOf(property *jsonschema.Schema) string {
	if property.Items != nil {
		return "array of " + property.Items.Type
	}
	return property.Type
}

func reply(out any, err error) *mcp.CallToolResult {
	var text strings.Builder
	if err == nil {
		encoder := json.NewEncoder(&text)
		encoder.SetEscapeHTML(false)
		err = encoder.Encode(out)
	}
	if err != nil {
		text.WriteString(err.Error())
	}
	content := &mcp.TextContent{Text: strings.TrimSpace(text.String())}
	return &mcp.CallToolResult{IsError: err != nil, Content: []mcp.Content{content}}
}
