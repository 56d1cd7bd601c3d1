package syntax

import "strings"

// Exports is the name of the object that every form of JavaScript export is rewritten to fill.
const Exports = "exports"

// importClause reads what follows "import" or "export" as bindings to a module's members.
// With kind Assign they are exported, and may come from this file.
func (p *parser) importClause(kind Kind) *Node {
	pos := p.pos()
	type binding struct{ local, remote string }
	var bindings []binding
	alias := func(remote string) {
		local := remote
		if p.accept("as") {
			local = p.word()
		}
		bindings = append(bindings, binding{local, remote})
	}
	for p.at++; p.inClause(kind); {
		switch {
		case p.text() == "{":
			p.group(Opaque, func() *Node {
				if name := p.word(); name != "" {
					alias(name)
				}
				return nil
			})
		case p.accept("*"):
			alias("")
		case !p.accept(","):
			bindings = append(bindings, binding{p.word(), "default"})
		}
	}
	var module *Node
	if p.accept("from"); p.token().kind == textToken {
		module = p.node(Import, pos, p.piece().Text)
	} else if kind == Let && p.accept("=") && len(bindings) == 1 { // import x = require("x")
		return p.wrap(Let, p.node(Name, pos, bindings[0].local), p.expression())
	}
	var all []*Node
	if module != nil {
		all = append(all, module)
	}
	for _, b := range bindings {
		target, value := p.node(Name, pos, b.local), module
		if module == nil {
			value = p.node(Name, pos, b.remote)
		} else if b.remote != "" {
			value = p.node(Member, pos, b.remote, module)
		}
		if kind == Assign {
			target = p.exported(pos, b.local)
		}
		all = append(all, p.wrap(kind, target, value))
	}
	return p.node(Opaque, pos, "", all...)
}

// exported is the place of one export; with no name, of all that "export *" passes on.
func (p *parser) exported(pos int32, name string) *Node {
	exports := p.node(Name, pos, Exports)
	if name == "" {
		return p.wrap(Spread, exports)
	}
	return p.node(Member, pos, name, exports)
}

// export drops the keyword before a declaration, since importers see all of a file's top-level names.
func (p *parser) export() *Node {
	if next := p.textAt(p.at + 1); next == "{" || next == "*" {
		return p.importClause(Assign)
	}
	pos := p.pos()
	if p.at++; !p.accept("default") {
		return nil
	}
	value := p.expression()
	if value.Kind == Function || value.Kind == Class {
		value = p.declared(value)
	}
	return p.wrap(Assign, p.exported(pos, "default"), value)
}

// pythonImport reads "import a.b as c" and "from a import b as c".
func (p *parser) pythonImport() *Node {
	pos, from := p.pos(), ""
	if p.accept("from") {
		from = p.dotted()
	}
	p.accept("import")
	var all []*Node
	one := func() *Node {
		if p.accept("*") {
			all = append(all, p.wrap(Var, p.wrap(Spread, p.nothing()), p.node(Import, pos, from)))
		} else if name := p.dotted(); name != "" {
			local, value := name, p.node(Import, pos, name)
			if from != "" {
				value = p.node(Member, pos, name, p.node(Import, pos, from))
			}
			if p.accept("as") {
				local = p.word()
			} else if root, _, nested := strings.Cut(name, "."); nested {
				local, value = root, p.node(Import, pos, root)
			}
			all = append(all, p.wrap(Var, p.node(Name, pos, local), value))
		}
		return nil
	}
	if p.text() == "(" {
		p.group(Opaque, one)
	} else {
		for one(); p.accept(","); {
			one()
		}
	}
	return p.node(Opaque, pos, "", all...)
}

func (p *parser) dotted() string {
	var name strings.Builder
	for afterWord := false; !p.stopped() && p.text() != "import"; p.at++ {
		isWord := p.token().kind == wordToken
		isDots := p.text() == "." || p.text() == "..."
		if isWord && afterWord || !isWord && !isDots {
			break
		}
		name.WriteString(p.text())
		afterWord = isWord
	}
	return name.String()
}

// inClause reports whether the next token is still among the names of an import or an export.
func (p *parser) inClause(kind Kind) bool {
	switch p.text() {
	case "{", "*", ",":
		return true
	}
	return kind == Let && p.token().kind == wordToken && p.text() != "from"
}
