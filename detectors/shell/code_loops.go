package shell

// bindLoop binds the names of "for a, b in ITEMS", from just after the "for". The last name gets the items.
func (p *program) bindLoop() {
	var names []string
	for p.peek().kind == nameToken && p.peek().text != "in" || p.at(",") {
		if t := p.next(); t.kind == nameToken {
			names = append(names, t.text)
			p.names[t.text] = unknown
		}
	}
	if len(names) == 0 || p.next().text != "in" || p.at(") ] }") {
		return
	}
	// Going through the environment itself gives only its names.
	if items := p.term(); items != p.environment() {
		p.names[last(names)] = items
	}
}

// bindComprehension looks ahead in [ELEMENT for x in ITEMS], whose element uses x before it is bound.
func (p *program) bindComprehension() {
	if !p.descend() {
		return
	}
	defer p.ascend()
	depth, start := 0, p.tokens
	for i, t := range start {
		if !p.spend(1) {
			return
		}
		switch t {
		case token{symbolToken, "("}, token{symbolToken, "["}, token{symbolToken, "{"}:
			depth++
		case token{symbolToken, ")"}, token{symbolToken, "]"}, token{symbolToken, "}"}:
			depth--
		case token{nameToken, "for"}:
			if depth == 0 {
				p.tokens = start[i+1:]
				p.bindLoop()
				p.tokens = start
				return
			}
		}
		if depth < 0 {
			return
		}
	}
}
