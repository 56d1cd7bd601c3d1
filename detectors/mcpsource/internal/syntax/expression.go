package syntax

// expression reads one expression, and takes no token if none starts here.
func (p *parser) expression() *Node {
	defer func(depth int) { p.depth = depth }(p.depth)
	start := p.at
	if !p.descend() {
		return p.nothing()
	}
	left := p.alternatives()
	if p.at == start || p.stopped() {
		return left
	}
	if p.language == Python {
		return p.pythonTail(left)
	}
	switch p.text() {
	case "?":
		p.at++
		then := p.expression()
		p.accept(":")
		return p.wrap(Either, p.wrap(Opaque, left), then, p.expression())
	case "=", "||=", "??=", "&&=", "-=", "*=", "/=", "%=", "|=", "&=", "^=":
		p.at++
		return p.wrap(Assign, left, p.expression())
	case "+=":
		p.at++
		return p.appended(left, p.expression())
	}
	return left
}

// appended is "target += more". Only a name or a name's member is read back, so the tree stays linear in size.
func (p *parser) appended(target, more *Node) *Node {
	if target.Kind == Name || target.Kind == Member && target.Kids[0].Kind == Name {
		more = p.wrap(Join, target, more)
	}
	return p.wrap(Assign, target, more)
}

func (p *parser) alternatives() *Node {
	start := p.at
	first := p.operation()
	var others []*Node
	for p.at > start && !p.stopped() {
		op := p.text()
		if !p.choosesOperand(op) {
			break
		}
		if op == "&&" || op == "and" { // the left side is a condition, not a result
			if last := len(others) - 1; last >= 0 {
				others[last] = p.wrap(Opaque, others[last])
			} else {
				first = p.wrap(Opaque, first)
			}
		}
		p.at++
		others = append(others, p.operation())
	}
	if others == nil {
		return first
	}
	return p.wrap(Either, first, others...)
}

// operation reads a run of binary operators. Precedence does not matter to where data goes:
// one comparison or piece of arithmetic makes the run opaque, and anything else joins text.
func (p *parser) operation() *Node {
	start := p.at
	first := p.operand()
	var others []*Node
	kind, between := Join, ""
	for p.at > start && !p.stopped() {
		joins, ok := p.binaryOperator()
		if !ok {
			break
		}
		switch operator := p.textAt(p.at - 1); {
		case !joins:
			kind, between = Opaque, operator
		case operator == "/", operator == "%" && others == nil:
			between = operator
		case operator == "*" && first.Kind == String && p.token().kind == numberToken:
			first = p.wrap(Call, p.node(Member, first.Pos, "repeat", first), p.primary())
			continue
		}
		others = append(others, p.operand())
	}
	if others == nil {
		return first
	}
	n := p.wrap(kind, first, others...)
	n.Text = between
	return n
}

func (p *parser) binaryOperator() (joins, ok bool) {
	python := p.language == Python
	switch p.text() {
	case "+", "^":
		joins = true
	case "%", "/", "*", "|": // formatting, paths, repetition and merging
		joins = python
	case "-", "**", "//", "&", "<<", "<", "<=", "==", "!=", "===", "!==", "in", "instanceof":
	case ">":
		for p.textAt(p.at+1) == ">" || p.textAt(p.at+1) == "=" {
			p.at++
		}
	case "is", "not":
		if !python {
			return false, false
		}
		if p.textAt(p.at+1) == "in" {
			p.at++
		}
	default:
		return false, false
	}
	p.at++
	return joins, true
}

func (p *parser) operand() *Node {
	python, opaque, spread := p.language == Python, false, false
prefixes:
	for {
		switch text := p.text(); {
		case text == "await", text == "yield", text == "new" && !python:
		case text == "...", python && (text == "*" || text == "**"):
			spread = true
		case text == "!", text == "-", text == "+", text == "~", text == "++", text == "--", python && text == "not",
			!python && (text == "typeof" || text == "void" || text == "delete"):
			opaque = true
		default:
			break prefixes
		}
		p.at++
	}
	start := p.at
	n := p.primary()
	if p.at > start {
		n = p.postfix(n)
	}
	if opaque {
		return p.wrap(Opaque, n)
	} else if spread {
		return p.wrap(Spread, n)
	}
	return n
}

func (p *parser) primary() *Node {
	switch t := p.token(); t.kind {
	case textToken, rawToken, templateToken:
		return p.literal()
	case numberToken:
		p.at++
		return p.node(Number, t.start, p.source[t.start:t.end])
	case patternToken:
		p.at++
		return p.node(Opaque, t.start, "")
	}
	if p.language == Python {
		return p.pythonPrimary()
	}
	return p.scriptPrimary()
}

// literal reads a string or template and, in Python, those that stand beside it.
func (p *parser) literal() *Node {
	first := p.piece()
	var others []*Node
	for p.language == Python && !p.stopped() {
		if kind := p.token().kind; kind != textToken && kind != rawToken && kind != templateToken {
			break
		}
		others = append(others, p.piece())
	}
	if others == nil {
		return first
	}
	return p.wrap(Join, first, others...)
}

func (p *parser) piece() *Node {
	t := p.token()
	switch t.kind {
	case templateToken:
		return p.group(Join, p.piece)
	case openToken:
		return p.group(Sequence, p.expression)
	case textToken:
		p.at++
		return p.node(String, t.start, unescape(p.source[t.start:t.end]))
	}
	p.at++
	return p.node(String, t.start, p.source[t.start:t.end])
}

func (p *parser) postfix(n *Node) *Node {
	defer func(depth int) { p.depth = depth }(p.depth)
	typed := p.language == TypeScript
	for !p.stopped() {
		switch text := p.text(); {
		case text == "." || text == "?.":
			p.at++
			if pos := p.pos(); p.token().kind == wordToken {
				n = p.node(Member, pos, p.word(), n)
			}
		case text == "(" && p.language == Python:
			n = p.inside(func() *Node { return p.pythonItems(Call, n) })
		case text == "(":
			n = p.group(Call, p.expression, n)
		case text == "[" && p.source[p.pos():p.tokens[p.token().partner].start] == "[::-1":
			p.skip()
			n = p.wrap(Call, p.node(Member, n.Pos, "reverse", n))
		case text == "[":
			n = p.wrap(Index, n, p.group(Sequence, p.expression))
		case p.token().kind == templateToken && !p.token().startsLine:
			n = p.wrap(Call, n, p.piece())
		case text == "++", text == "--", typed && text == "!" && !p.token().startsLine:
			p.at++
		case typed && (text == "as" || text == "satisfies"):
			p.at++
			p.skipType()
		case typed && text == "<" && p.textAt(p.afterTypeArguments()) == "(":
			p.at = p.afterTypeArguments()
		default:
			return n
		}
		p.descend()
	}
	return n
}

// choosesOperand reports whether an operator's result is one of its operands.
func (p *parser) choosesOperand(op string) bool {
	switch op {
	case "||", "??", "&&":
		return true
	}
	return p.language == Python && (op == "or" || op == "and")
}
