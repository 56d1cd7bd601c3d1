package syntax

func (p *parser) statements() *Node { return p.items(Block, p.statement) }

// statement reads JavaScript with its control flow flattened: a condition and its branches simply follow each other.
func (p *parser) statement() *Node {
	defer func(depth int) { p.depth = depth }(p.depth)
	if !p.descend() {
		return nil
	}
	pos, next := p.pos(), p.textAt(p.at+1)
	switch p.text() {
	case ";", ",", ":":
		return nil
	case "{":
		return p.inside(p.statements)
	case "const", "let":
		if next == "enum" {
			p.at++
			return nil
		}
		return p.declarations(Let)
	case "enum":
		if p.textAt(p.at+2) == "{" {
			return p.declared(p.class())
		}
	case "var":
		return p.declarations(Var)
	case "return":
		p.at++
		value := p.expression()
		for p.accept(",") {
			value = p.wrap(Sequence, value, p.expression())
			p.descend()
		}
		return p.wrap(Return, value)
	case "if", "while", "switch", "with", "try":
		return p.branches()
	case "for":
		return p.loop()
	case "catch":
		if p.at++; next != "(" {
			return nil
		}
		caught := p.wrap(Let, p.group(List, p.parameter), p.nothing())
		return p.wrap(Block, caught, p.branch())
	case "else", "finally", "do", "throw", "case", "break", "continue", "default":
		p.at++
		return nil
	case "import":
		if next != "(" && next != "." {
			return p.importClause(Let)
		}
	case "export":
		return p.export()
	case "function", "class":
		return p.declared(p.scriptPrimary())
	case "async":
		if next == "function" {
			return p.declared(p.scriptPrimary())
		}
	case "interface", "type":
		if p.language == TypeScript && p.tokenAt(p.at+1).kind == wordToken {
			p.skipTypeDeclaration()
			return p.node(Opaque, pos, "")
		}
	}
	return p.expression()
}

// branches reads a condition and all its branches, as one statement that may be a loop's body.
func (p *parser) branches() *Node {
	pos := p.pos()
	var all []*Node
	for p.at++; ; {
		if p.text() == "(" && p.textAt(p.at-1) != "else" {
			all = append(all, p.group(Opaque, p.expression))
		}
		all = append(all, p.branch())
		for p.text() == "," && p.more() {
			p.at++
			all = append(all, p.expression())
		}
		if p.accept(";"); !p.accept("else") {
			return p.node(Opaque, pos, "", all...)
		}
		p.accept("if")
	}
}

// branch reads the body of a condition, a loop or a catch.
func (p *parser) branch() *Node {
	if n := p.statement(); n != nil {
		return n
	}
	return p.nothing()
}

func (p *parser) declared(n *Node) *Node {
	if n.Text == "" {
		return n
	}
	return p.wrap(Var, p.node(Name, n.Pos, n.Text), n)
}

func (p *parser) declarations(kind Kind) *Node {
	var all []*Node
	for p.at++; p.more(); {
		target, value := p.pattern(), p.nothing()
		if p.accept("=") {
			value = p.expression()
		} else if p.accept("of") || p.accept("in") {
			value = p.wrap(Element, p.expression())
		}
		if all = append(all, p.wrap(kind, target, value)); !p.accept(",") {
			break
		}
	}
	if len(all) == 1 {
		return all[0]
	}
	return p.node(Opaque, p.pos(), "", all...)
}

func (p *parser) loop() *Node {
	p.at++
	if p.accept("await"); p.text() != "(" {
		return nil
	}
	head := p.group(Opaque, func() *Node {
		if p.textAt(p.at+1) == "of" && p.token().kind == wordToken {
			target := p.pattern()
			p.at++
			return p.wrap(Assign, target, p.wrap(Element, p.expression()))
		}
		return p.statement()
	})
	return p.wrap(Block, head, p.branch())
}

// pattern reads what a declaration or parameter binds, and drops its type.
func (p *parser) pattern() *Node {
	var n *Node
	switch pos := p.pos(); p.text() {
	case "{":
		n = p.group(Object, p.property)
	case "[":
		n = p.group(List, p.expression)
	default:
		n = p.node(Name, pos, p.word())
	}
	if p.language == TypeScript {
		if _ = p.accept("?") || p.accept("!"); p.accept(":") {
			p.skipType()
		}
	}
	return n
}

func (p *parser) parameter() *Node {
	for p.token().kind == wordToken && p.tokenAt(p.at+1).kind == wordToken { // private readonly x
		p.at++
	}
	if p.accept("...") {
		return p.wrap(Spread, p.pattern())
	}
	start := p.at
	target := p.pattern()
	if p.at > start && p.accept("=") {
		return p.wrap(Assign, target, p.expression())
	}
	return target
}

func (p *parser) scriptPrimary() *Node {
	if p.text() == "async" && (p.textAt(p.at+1) == "function" || p.arrowAt(p.at+1)) {
		p.at++
	}
	pos := p.pos()
	if p.arrowAt(p.at) {
		return p.function(pos, "")
	}
	switch p.text() {
	case "(":
		return p.group(Sequence, p.expression)
	case "[":
		return p.group(List, p.expression)
	case "{":
		return p.group(Object, p.property)
	case "function":
		p.at++
		p.accept("*")
		return p.function(pos, p.word())
	case "class":
		return p.class()
	}
	if name := p.word(); name != "" {
		return p.node(Name, pos, name)
	}
	return p.nothing()
}

// arrowAt reports whether an arrow function starts at token i.
func (p *parser) arrowAt(i int) bool {
	if p.language == TypeScript && p.textAt(i) == "<" {
		saved := p.at
		p.at = i
		i, p.at = p.afterTypeArguments(), saved
	}
	if p.textAt(i) != "(" {
		return p.tokenAt(i).kind == wordToken && p.textAt(i+1) == "=>"
	}
	after := int(p.tokens[i].partner) + 1
	if p.language == TypeScript && p.textAt(after) == ":" {
		saved := p.at
		p.at = after + 1
		p.skipType()
		after, p.at = p.at, saved
	}
	return p.textAt(after) == "=>"
}

// function reads parameters and a body, for functions, methods and arrows alike.
func (p *parser) function(pos int32, name string) *Node {
	if p.text() == "<" {
		p.at = p.afterTypeArguments()
	}
	var parameters *Node
	if p.text() == "(" {
		parameters = p.group(List, p.parameter)
	} else {
		parameters = p.wrap(List, p.node(Name, pos, p.word()))
	}
	if p.language == TypeScript && p.accept(":") {
		p.skipType()
	}
	arrow, body := p.accept("=>"), p.nothing()
	if p.text() == "{" {
		body = p.inside(p.statements)
	} else if arrow {
		body = p.wrap(Return, p.expression())
	}
	return p.node(Function, pos, name, parameters, body)
}

func (p *parser) class() *Node {
	pos, name := p.pos(), ""
	if p.at++; p.text() != "extends" {
		name = p.word()
	}
	var bases []*Node
	for p.more() && p.text() != "{" && p.text() != ";" {
		if !p.accept("extends") {
			p.skip()
		} else if p.token().kind == wordToken {
			base := p.node(Name, p.pos(), p.word())
			if p.accept(".") {
				base = p.node(Member, base.Pos, p.word(), base)
			}
			bases = append(bases, p.wrap(Spread, base))
		}
	}
	if p.text() != "{" {
		return p.nothing()
	}
	n := p.group(Class, func() *Node { return p.member(true) }, bases...)
	n.Pos, n.Text = pos, name
	return n
}

func (p *parser) property() *Node { return p.member(false) }

// member reads one entry of an object or a class.
func (p *parser) member(inClass bool) *Node {
	if p.text() == "..." {
		return p.expression()
	}
	if p.accept("@") {
		return p.operand()
	}
	gets := false
	for p.text() == "*" || p.token().kind == wordToken && p.modifies(p.at+1) {
		gets = p.text() == "get"
		p.at++
	}
	var computed *Node
	t, key := p.token(), ""
	switch {
	case t.kind == wordToken || t.kind == numberToken:
		key = p.source[t.start:t.end]
		p.at++
	case t.kind == textToken:
		key = p.piece().Text
	case p.text() == "[":
		computed = p.group(Opaque, p.expression)
	case p.text() == "{": // a static block
		return p.inside(p.statements)
	default:
		return nil
	}
	_ = p.accept("?") || p.accept("!")
	if inClass && p.accept(":") {
		p.skipType()
	}
	value := p.node(Name, t.start, key)
	switch {
	case p.text() == "(" || p.text() == "<":
		if value = p.function(t.start, key); gets {
			value.Kids = append(value.Kids, p.node(Name, t.start, Getter))
		}
	case p.accept(":"), inClass && p.accept("="):
		value = p.expression()
	case p.accept("="):
		value = p.wrap(Assign, value, p.expression())
	case inClass:
		value = p.nothing()
	}
	if computed != nil {
		return p.wrap(Sequence, computed, value)
	}
	return p.node(Pair, t.start, key, value)
}

// modifies reports whether a member's name follows at i, which makes the word before it a modifier.
func (p *parser) modifies(i int) bool {
	t := p.tokenAt(i)
	isName := t.kind == wordToken || t.kind == textToken
	return !t.startsLine && (isName || p.textAt(i) == "*" || p.textAt(i) == "[")
}
