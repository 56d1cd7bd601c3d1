package syntax

// suite reads the statements indented beyond parent, and those that follow a colon on its own line.
// Branches and loops need no nesting, as Python's scopes are whole functions.
func (p *parser) suite(parent int) *Node {
	defer func(depth int) { p.depth = depth }(p.depth)
	pos := p.pos()
	var body, decorators []*Node
	for indent, room := parent, p.descend(); room && p.more(); {
		start := p.at
		if t := p.token(); t.startsLine {
			if indent = int(t.indent); indent <= parent {
				break
			}
			// The parsers below stop at a line's start, and this line is theirs to read.
			p.tokens[p.at].startsLine = false
		}
		if p.accept("@") {
			decorators = append(decorators, p.expression())
		} else if p.accept("async"); p.text() == "def" || p.text() == "class" {
			body, decorators = append(body, p.definition(indent, decorators)), nil
		} else if n := p.pythonStatement(); p.at == start {
			p.skip()
		} else if n != nil {
			body = append(body, n)
		}
	}
	return p.node(Block, pos, "", body...)
}

func (p *parser) definition(indent int, decorators []*Node) *Node {
	pos, keyword, name := p.pos(), p.word(), p.word()
	if p.text() == "[" {
		p.skip()
	}
	parameters := p.node(List, pos, "")
	if p.text() == "(" && keyword == "class" {
		parameters = p.group(List, p.alternatives)
	} else if p.text() == "(" {
		parameters = p.group(List, func() *Node { return p.pythonParameter(true) })
	}
	for !p.stopped() && !p.accept(":") {
		p.skip()
	}
	outer := p.outer
	p.outer = nil
	body := p.suite(indent)
	p.outer = outer
	if keyword == "def" {
		return p.declared(p.node(Function, pos, name, append([]*Node{parameters, body}, decorators...)...))
	}
	for i, n := range body.Kids {
		if n.Kind == Var && n.Kids[0].Kind == Name {
			body.Kids[i] = p.node(Pair, n.Pos, n.Kids[0].Text, n.Kids[1])
		}
	}
	for i, base := range parameters.Kids {
		parameters.Kids[i] = p.wrap(Spread, base)
	}
	return p.declared(p.node(Class, pos, name, append(parameters.Kids, body.Kids...)...))
}

func (p *parser) pythonParameter(annotated bool) *Node {
	if p.accept("*") || p.accept("**") {
		if p.token().kind != wordToken {
			return nil
		}
		n := p.wrap(Spread, p.node(Name, p.pos(), p.word()))
		if annotated && p.accept(":") {
			p.alternatives()
		}
		return n
	}
	if p.token().kind != wordToken {
		return nil
	}
	n := p.node(Name, p.pos(), p.word())
	if annotated && p.accept(":") {
		n = p.wrap(Typed, n, p.alternatives())
	}
	if p.accept("=") {
		n = p.wrap(Assign, n, p.expression())
	}
	return n
}

func (p *parser) pythonStatement() *Node {
	switch p.text() {
	case ":", ";", ",":
		return nil
	case "import", "from":
		return p.pythonImport()
	case "return", "yield":
		p.at++
		return p.wrap(Return, p.tuple())
	case "for":
		return p.pythonLoop()
	case "global", "nonlocal":
		if p.outer == nil {
			p.outer = map[string]bool{}
		}
		for p.at++; !p.stopped() && p.text() != ";"; p.skip() {
			p.outer[p.text()] = true
		}
		return nil
	case "if", "elif", "while", "with", "except", "assert", "raise", "del":
		p.at++
		return p.wrap(Opaque, p.tuple())
	case "else", "try", "finally", "pass", "break", "continue":
		p.at++
		return nil
	}
	target := p.tuple()
	if p.text() == ":" && !p.stopped() && !p.tokenAt(p.at+1).startsLine {
		p.at++
		target = p.annotated(target)
	}
	switch {
	case p.stopped():
	case p.accept("+="), p.accept("|="):
		return p.appended(target, p.tuple())
	case p.accept("="):
		value := p.tuple()
		for !p.stopped() && p.accept("=") {
			value = p.tuple()
		}
		return p.bound(target, value)
	}
	return target
}

// annotated reads the type in "name: type", and keeps it when no value follows, as it may describe a field.
func (p *parser) annotated(target *Node) *Node {
	if annotation := p.alternatives(); p.text() != "=" {
		return p.wrap(Opaque, annotation)
	}
	return target
}

func (p *parser) bound(target, value *Node) *Node {
	if target.Kind == Name && p.outer[target.Text] {
		return p.wrap(Assign, target, value)
	}
	return p.wrap(Var, target, value)
}

func (p *parser) tuple() *Node {
	if p.stopped() {
		return p.nothing()
	}
	first := p.expression()
	var others []*Node
	for !p.stopped() && p.accept(",") && !p.stopped() {
		others = append(others, p.expression())
	}
	if others == nil {
		return first
	}
	return p.wrap(List, first, others...)
}

// pythonLoop reads "for targets in source", in a statement or a comprehension.
func (p *parser) pythonLoop() *Node {
	var targets []*Node
	for p.at++; ; {
		if targets = append(targets, p.operand()); !p.accept(",") || p.text() == "in" {
			break
		}
	}
	target := targets[0]
	if len(targets) > 1 {
		target = p.wrap(List, target, targets[1:]...)
	}
	p.accept("in")
	source := p.alternatives()
	for !p.stopped() && p.accept(",") {
		source = p.wrap(List, source, p.alternatives())
		p.descend()
	}
	return p.wrap(Var, target, p.wrap(Element, source))
}

// pythonTail reads what may follow a value: a condition, "as name" or ":= value".
func (p *parser) pythonTail(left *Node) *Node {
	switch {
	case p.accept("if"):
		condition := p.wrap(Opaque, p.alternatives())
		p.accept("else")
		return p.wrap(Either, condition, left, p.expression())
	case p.accept("as"):
		return p.bound(p.operand(), left)
	case p.text() == ":" && p.textAt(p.at+1) == "=":
		p.at += 2
		return p.bound(left, p.expression())
	}
	return left
}

func (p *parser) pythonPrimary() *Node {
	pos := p.pos()
	switch p.text() {
	case "(":
		n := p.inside(func() *Node { return p.pythonItems(List) })
		if n.Kind == List && len(n.Kids) == 1 && p.textAt(p.at-2) != "," {
			return n.Kids[0]
		}
		return n
	case "[":
		return p.inside(func() *Node { return p.pythonItems(List) })
	case "{":
		return p.inside(func() *Node { return p.pythonItems(Object) })
	case "lambda":
		var parameters []*Node
		for p.at++; p.more() && p.text() != ":"; {
			if n := p.pythonParameter(false); n != nil {
				parameters = append(parameters, n)
			} else if !p.accept(",") {
				break
			}
		}
		p.accept(":")
		return p.node(Function, pos, "", p.node(List, pos, "", parameters...), p.wrap(Return, p.expression()))
	case "for", "if", "else", "in", "as":
		return p.nothing()
	}
	if name := p.word(); name != "" {
		return p.node(Name, pos, name)
	}
	return p.nothing()
}

// pythonItems reads arguments or a collection. A comprehension's clauses are moved before its item, where they run.
func (p *parser) pythonItems(kind Kind, first ...*Node) *Node {
	var clauses []*Node
	n := p.items(kind, func() *Node {
		switch pos := p.pos(); {
		case p.text() == ",":
			return nil
		case p.accept("async"):
			return nil
		case p.text() == "for":
			clauses = append(clauses, p.pythonLoop())
			return nil
		case p.accept("if"):
			clauses = append(clauses, p.alternatives())
			return nil
		case p.token().kind == wordToken && p.textAt(p.at+1) == "=":
			name := p.word()
			p.at++
			return p.node(Pair, pos, name, p.expression())
		}
		item := p.expression()
		if kind != Object || !p.accept(":") {
			return item
		} else if item.Kind == String {
			return p.node(Pair, item.Pos, item.Text, p.expression())
		}
		return p.wrap(Sequence, item, p.expression())
	}, first...)
	if last := len(n.Kids) - 1; clauses != nil && last >= len(first) {
		n.Kids[last] = p.node(Sequence, n.Pos, "", append(clauses, n.Kids[last])...)
		if kind == Call {
			n.Kids[last] = p.wrap(List, n.Kids[last])
		}
	}
	return n
}
