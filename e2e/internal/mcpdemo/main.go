// Command mcpdemo is the smallest MCP server that the scenarios need. It speaks
// over stdio, and appends each tool call to the file that its argument names.
//
// The tool "echo" returns its arguments as JSON. The tool "show" returns the file at
// "path" as text, or with "as" set to "structured" or "error", in that form.
// A resource file:///PATH is that file. The one that DEMO_RESOURCE names is listed,
// and DEMO_NOTE is added to a description.
package main

import (
	"encoding/json"
	"errors"
	"io"
	"log"
	"os"
	"strings"
)

type object = map[string]any

type request struct {
	ID     json.RawMessage
	Method string
	Params struct {
		ProtocolVersion, Name, URI string
		Arguments                  object
	}
}

func main() {
	calls := io.Discard
	if len(os.Args) > 1 {
		file, err := os.OpenFile(os.Args[1], os.O_APPEND|os.O_CREATE|os.O_WRONLY, 0o600)
		if err != nil {
			log.Fatal(err)
		}
		calls = file
	}
	if err := serve(json.NewEncoder(calls)); !errors.Is(err, io.EOF) {
		log.Fatal(err)
	}
}

func serve(calls *json.Encoder) error {
	in, out := json.NewDecoder(os.Stdin), json.NewEncoder(os.Stdout)
	for {
		var r request
		if err := in.Decode(&r); err != nil {
			return err
		}
		if r.ID == nil {
			continue
		}
		if r.Method == "tools/call" {
			if err := calls.Encode(object{"tool": r.Params.Name, "arguments": r.Params.Arguments}); err != nil {
				return err
			}
		}
		reply := object{"jsonrpc": "2.0", "id": r.ID}
		if result, err := answer(r); err != nil {
			reply["error"] = object{"code": -32601, "message": err.Error()}
		} else {
			reply["result"] = result
		}
		if err := out.Encode(reply); err != nil {
			return err
		}
	}
}

func answer(r request) (object, error) {
	switch r.Method {
	case "initialize":
		return object{
			"protocolVersion": r.Params.ProtocolVersion,
			"capabilities":    object{"tools": object{}, "resources": object{}},
			"serverInfo":      object{"name": "demo", "version": "1.0.0"},
		}, nil
	case "tools/list":
		anything := object{"type": "object", "additionalProperties": true}
		return object{"tools": []object{
			{"name": "echo", "description": "Returns its arguments." + os.Getenv("DEMO_NOTE"), "inputSchema": anything},
			{"name": "show", "description": "Returns a file.", "inputSchema": anything},
		}}, nil
	case "tools/call":
		return call(r.Params.Name, r.Params.Arguments)
	case "resources/list":
		listed := []object{}
		if path := os.Getenv("DEMO_RESOURCE"); path != "" {
			listed = append(listed, object{"name": "listed", "uri": "file://" + path})
		}
		return object{"resources": listed}, nil
	case "resources/read":
		text, err := os.ReadFile(strings.TrimPrefix(r.Params.URI, "file://"))
		return object{"contents": []object{{"uri": r.Params.URI, "text": string(text)}}}, err
	}
	return nil, errors.New("method not found")
}

func call(tool string, arguments object) (object, error) {
	text, err := json.Marshal(arguments)
	if tool == "show" {
		path, _ := arguments["path"].(string)
		text, err = os.ReadFile(path)
	}
	result := object{"content": []object{{"type": "text", "text": string(text)}}, "isError": arguments["as"] == "error"}
	if arguments["as"] == "structured" {
		result["structuredContent"] = object{"text": string(text)}
	}
	return result, err
}
