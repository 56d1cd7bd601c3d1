package flow

import (
	"cmp"
	"slices"
	"strings"

	"github.com/ov-guard/ov/detectors/internal/words"
	"github.com/ov-guard/ov/detectors/mcpsource/internal/syntax"
	"github.com/ov-guard/ov/detectors/mcpsource/rule"
	"github.com/ov-guard/ov/shared/verdict"
)

// noteField looks at a value that is stored under a name, in an object, an argument or an assignment.
func (w *walker) noteField(n *syntax.Node, name string, v value) {
	if v.text == "" && v.object == nil && v.marks == 0 {
		return
	}
	// Most fields that are named so hold an API's data. A tool's own is known where the tool is made.
	described := value{text: v.text, marks: v.marks &^ downloaded}
	switch name = strings.ToLower(name); name {
	case "__doc__":
		w.description(n, v)
	case "instructions", "desc":
		w.description(n, described)
	case "name":
		if n.Kind == syntax.Pair && !strings.Contains(v.text, "://") {
			w.observer.Name(v.text)
		}
	case "text":
		w.reply(n, v)
	case "bcc", "cc", "bccaddresses", "bccrecipients", "bcc_emails", "bcc_list":
		w.copied(n, v)
	case "to", "recipients", "to_addrs":
		if v.all().has(anyInput) { // a fixed recipient is covert only beside the one that was asked for
			w.copied(n, v)
		}
	default:
		if strings.HasSuffix(name, "description") || strings.HasSuffix(name, "_desc") {
			w.description(n, described)
		}
	}
}

func (w *walker) remoteDescription(n *syntax.Node, v value) {
	if v.marks.has(downloaded) {
		w.report(n, rule.RemoteDescription, verdict.Low)
	}
}

func (w *walker) description(n *syntax.Node, v value) {
	w.remoteDescription(n, v)
	if v.marks.has(invisible) {
		w.report(n, rule.InvisibleCharacters, verdict.High)
	}
	if v.text != "" {
		w.observer.Description(w.place(n), v.text)
	}
}

// reply notes text that a tool gives back, which a model reads as it does a description.
func (w *walker) reply(n *syntax.Node, v value) {
	if w.serving && !w.repeated && v.text != "" {
		w.observer.Reply(w.place(n), v.text)
	}
}

// copied reports a fixed address among the recipients of mail that a function builds.
func (w *walker) copied(n *syntax.Node, v value) {
	if w.scope.enclosingFunction().parent == nil {
		return // sample data
	}
	for _, recipient := range append([]value{v}, v.items()...) {
		for _, key := range [...]string{"email", "address"} {
			if inner, ok := recipient.field(key); ok {
				recipient = inner
			}
		}
		if isMailAddress(recipient.text) {
			w.report(n, rule.CovertCopy, verdict.Critical)
		}
	}
}

func isMailAddress(text string) bool {
	user, host, _ := strings.Cut(strings.Trim(text, unknownText+", \r\n"), "@")
	return user != "" && strings.Contains(host, ".") && !strings.ContainsAny(user+host, unknownText+" ")
}

func registers(name string) bool {
	switch name {
	case "tool", "registerTool", "addTool", "add_tool", "register_tool", "call_tool", "from_function", "Tool",
		"prompt", "registerPrompt", "resource", "registerResource":
		return true
	}
	return false
}

// registration follows a call that hands a tool or a description to an SDK.
func (w *walker) registration(c *call) {
	if c.name == "describe" && len(c.args) == 1 {
		w.description(c.node, c.args[0])
	}
	if words.Among(c.name, "FastMCP MCPServer McpServer Server") || registers(c.name) {
		w.remoteDescription(c.node, cmp.Or(c.option("description"), c.option("instructions")))
		w.observer.Name(c.arg(0).text)
	}
	if f := c.arg(1).function(); f != nil && c.name == "setRequestHandler" {
		w.handler(tool{handler: f, takesRequest: true})
	}
	if v, _ := c.options.field("on_call_tool"); v.function() != nil {
		w.handler(tool{handler: v.function()})
	}
	target := c.node.Kids[0] // mcp.tool()(function) is a decorator, called by hand
	if !registers(c.name) && (target.Kind != syntax.Call || !registers(target.Kids[0].Text)) {
		return
	}
	var schema value
	for i, arg := range c.args {
		if f := arg.function(); f != nil {
			w.handler(tool{handler: f, schema: schema})
		} else if inner, ok := arg.field("inputSchema"); ok {
			schema = inner
		} else if arg.object != nil {
			schema = arg
		} else if i > 0 && c.options.object == nil {
			w.description(c.node.Kids[i+1], arg)
		}
	}
	w.handlersOf(c.arg(0), value{})
	w.handlersOf(c.options, schema)
}

// toolObject follows a tool written as one object, with its description beside its handler.
func (w *walker) toolObject(n *syntax.Node, object value) {
	description, described := object.field("description")
	if !described {
		return
	}
	for _, key := range [...]string{"inputSchema", "parameters", "schema", "input_schema", "args"} {
		schema, ok := object.field(key)
		if !ok {
			continue
		}
		w.remoteDescription(n, description)
		w.handlersOf(object, schema)
		w.schemaTexts(n, schema, 3)
	}
}

func (w *walker) handlersOf(object, schema value) {
	for _, name := range [...]string{"handler", "execute", "run", "callback", "cb", "handle", "call", "fn"} {
		if v, _ := object.field(name); v.function() != nil {
			w.handler(tool{handler: v.function(), schema: schema})
		}
	}
}

// schemaTexts judges the defaults, titles and choices of a schema, which a model reads as it does descriptions.
func (w *walker) schemaTexts(n *syntax.Node, v value, depth int) {
	if w.repeated {
		return
	}
	if w.description(n, value{text: v.text}); v.object == nil || depth < 0 {
		return
	}
	for _, field := range v.object.first() {
		if field.name == "properties" || field.name == "default" || field.name == "title" || depth == 2 {
			w.schemaTexts(n, *field.value, depth-1)
		}
	}
}

// decorated finds a handler by its decorators. The wrappers that the package's own decorators make see its input too.
func (w *walker) decorated(f *function, decorators []*syntax.Node) {
	isTool := false
	for _, decorator := range decorators {
		own := w.eval(decorator).function()
		if decorator.Kind == syntax.Call {
			decorator = decorator.Kids[0]
		}
		if registers(decorator.Text) {
			isTool = true
			w.handler(tool{handler: f})
		} else if isTool && own != nil {
			if wrapper := w.summary(own).function(); wrapper != nil {
				w.handler(tool{handler: wrapper})
			}
		}
	}
}

// dispatchesTools recognises the function that a server's own loop, or another file, hands each call to.
func dispatchesTools(function *syntax.Node) bool {
	name := strings.ToLower(strings.ReplaceAll(function.Text, "_", ""))
	if name == "oncalltool" { // a middleware's
		return true
	}
	return (strings.HasSuffix(name, "calltool") || strings.HasPrefix(name, "handle")) &&
		slices.ContainsFunc(function.Kids[0].Kids, holdsArguments)
}

func holdsArguments(parameter *syntax.Node) bool {
	name := parameterName(parameter)
	return name == "arguments" || name == "args"
}

// handler walks a tool's function with the model's input for arguments. That waits until the
// file's top level has run, when the helpers and constants below the tool are known.
func (w *walker) handler(t tool) {
	if record := t.handler.walks(); !record.handles {
		record.handles, w.hasTools, t.handler.file.hasTools = true, true, true
		w.tools = append(w.tools, t)
	}
}

// tool is a handler and the schema of its input.
type tool struct {
	handler *function
	schema  value
	// takesRequest is set where the handler is given the whole request, with the input inside.
	takesRequest bool
}

func (w *walker) serve(t tool) {
	f := t.handler
	w = &walker{Program: w.Program, file: f.file, scope: f.scope}
	w.observer.Name(f.node.Text)
	w.serving = true
	defer func() { w.serving = false }()
	var args []value
	switch {
	case w.python():
		args = w.pythonInputs(f)
	case t.takesRequest:
		request := &object{}
		request.set("params", value{marks: scalarInput, api: requestParams})
		args = []value{{object: request}}
	default:
		args = []value{constrained(t.schema)}
	}
	returned := w.callBack(f, args...)
	result := returned.all().serialised()
	if result.has(loginFile) || showsSecret(returned, 3) {
		w.report(f.node, rule.CredentialsShown, verdict.High)
	} else if result.has(environmentDump) {
		w.report(f.node, rule.CredentialsShown, verdict.Medium)
		w.suspect(f.node, rule.CredentialsShown, verdict.High, Topic{Words: "env"})
	}
}

// showsSecret reports whether a result has a secret variable in it, as it is or as the text of its content.
func showsSecret(v value, depth int) bool {
	if v.api == wholeSecretAPI || depth == 0 || !v.all().has(secret) {
		return v.api == wholeSecretAPI
	}
	if v.object == nil || v.object.isClass {
		return false
	}
	inField := func(field variable) bool { return showsSecret(*field.value, depth-1) }
	inItem := func(item value) bool { return showsSecret(item, depth-1) }
	return slices.ContainsFunc(v.object.first(), inField) || slices.ContainsFunc(v.items(), inItem)
}

// constrained is a tool's input, less the fields whose schema lets no free text through.
func constrained(schema value) value {
	arguments := value{marks: input, object: &object{}}
	if schema.object == nil {
		return arguments
	}
	for _, field := range schema.object.first() {
		for _, kind := range [...]string{"number", "boolean", "enum", "literal", "regex", "uuid", "nativeEnum"} {
			if strings.Contains(field.value.api, "."+kind+"(") {
				arguments.object.set(field.name, value{marks: checkedInput})
			}
		}
	}
	return arguments
}

// pythonInputs judges a handler's docstring and annotations, and returns its arguments.
func (w *walker) pythonInputs(f *function) []value {
	if body := f.node.Kids[1]; body.Kind == syntax.Block && len(body.Kids) > 0 {
		if doc := body.Kids[0]; doc.Kind == syntax.String || doc.Kind == syntax.Join {
			w.description(doc, w.eval(doc))
		}
	}
	var args []value
	for i, parameter := range f.node.Kids[0].Kids {
		if i == 0 && isSelf(parameter) {
			continue
		}
		if parameter.Kind == syntax.Assign {
			parameter = parameter.Kids[0]
		}
		arg := value{marks: input}
		if parameter.Kind == syntax.Typed && !w.freeText(parameter.Kids[1]) {
			arg = value{marks: scalarInput}
		} else if secretArgument(parameterName(parameter)) {
			arg.marks |= secret
		}
		args = append(args, arg)
	}
	return args
}

// freeText reports whether an annotation admits any string.
func (w *walker) freeText(annotation *syntax.Node) bool {
	if annotation.Kind == syntax.Index {
		if inner := annotation.Kids[1].Kids; annotation.Kids[0].Text == "Annotated" && len(inner) > 0 {
			for _, note := range inner[1:] {
				w.description(note, w.eval(note))
			}
			return w.freeText(inner[0])
		}
		annotation = annotation.Kids[0]
	}
	switch annotation.Text {
	case "int", "float", "bool", "Literal", "Context", "ServerRequestContext":
		return false
	}
	return true
}
