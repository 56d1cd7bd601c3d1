package jsonedit

import "strings"

// parser builds values from text that is known to be valid JSON.
type parser struct {
	text    []byte
	at      int
	tooDeep *Value
	// fresh is set if the text is not the document's, so that places in it mean nothing there.
	fresh bool
}

func (p *parser) value(depth int, only [][]string) *Value {
	first := p.next()
	v := &Value{offset: p.at}
	if depth > maxDepth && p.tooDeep == nil {
		p.tooDeep = v
	}
	switch first {
	case '{':
		v.kind, v.children = Object, p.members(depth+1, only)
		return p.closed(v)
	case '[':
		v.kind, v.children = Array, p.items(depth+1)
		return p.closed(v)
	case '"':
		v.kind = String
		p.skipString()
	default:
		v.kind = kindOfWord(first)
		for p.at < len(p.text) && strings.IndexByte(whiteSpace+",]}", p.text[p.at]) < 0 {
			p.at++
		}
	}
	v.spelling = p.text[v.offset:p.at]
	return v
}

// closed notes where a container, which has just been read, and its gaps lie.
func (p *parser) closed(v *Value) *Value {
	if p.fresh {
		return v
	}
	v.tail, v.end = v.offset+1, p.at
	for i := range v.children {
		v.children[i].from, v.tail = v.tail, v.children[i].end
	}
	return v
}

func (p *parser) child(key *Value, depth int, only [][]string) child {
	value := p.value(depth, only)
	if p.fresh {
		return child{key: key, value: value}
	}
	return child{key: key, value: value, at: value.offset, end: p.at}
}

func kindOfWord(first byte) Kind {
	switch first {
	case 'n':
		return Null
	case 't', 'f':
		return Bool
	default:
		return Number
	}
}

func (p *parser) items(depth int) (children []child) {
	for p.at++; p.next() != ']'; {
		children = append(children, p.child(nil, depth, nil))
	}
	p.at++
	return children
}

func (p *parser) members(depth int, only [][]string) (children []child) {
	for p.at++; p.next() != '}'; {
		key := p.value(depth, nil)
		if below, wanted := follow(only, key); wanted {
			children = append(children, p.child(key, depth, below))
		} else {
			p.skipValue()
		}
	}
	p.at++
	return children
}

// follow returns the rest of the paths that begin with key. No paths means everything.
func follow(paths [][]string, key *Value) (below [][]string, wanted bool) {
	for _, path := range paths {
		if path[0] != key.Text() {
			continue
		}
		if len(path) == 1 {
			return nil, true
		}
		below = append(below, path[1:])
	}
	return below, paths == nil || below != nil
}

// skipValue moves past a member's value, to the comma or brace after it.
func (p *parser) skipValue() {
	for depth := 0; ; p.at++ {
		switch p.text[p.at] {
		case '"':
			p.skipString()
			p.at--
		case '{', '[':
			depth++
		case ',':
			if depth == 0 {
				return
			}
		case '}', ']':
			if depth == 0 {
				return
			}
			depth--
		}
	}
}

func (p *parser) skipString() {
	at := p.at + 1
	for text := p.text; text[at] != '"'; at++ {
		if text[at] == '\\' {
			at++
		}
	}
	p.at = at + 1
}

// next skips to the start of a value or to a closing bracket, and returns that byte.
func (p *parser) next() byte {
	for strings.IndexByte(whiteSpace+",:", p.text[p.at]) >= 0 {
		p.at++
	}
	return p.text[p.at]
}
