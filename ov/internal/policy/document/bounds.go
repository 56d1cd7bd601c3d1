package document

import (
	"bytes"
	"fmt"

	"github.com/pelletier/go-toml/v2/unstable"
)

const (
	// smallPolicy is the size up to which no shape of file is slow to read.
	smallPolicy = 16 << 10
	// maxTableKeys is many times the number of built-in ids, which make the largest table that means anything.
	maxTableKeys = 5000
	// maxPath bounds a key together with the names of the tables around it, and so the nesting too.
	maxPath = 512
)

// meter adds up the work of decoding a file. The decoder looks for each key among all
// that it holds, so its time grows with the square of their number; the parser's does not.
type meter struct {
	// held counts the keys and list entries that the decoder holds, and work those that it has compared.
	held, work int
	tooDeep    bool
}

// checkBounds refuses a file whose shape would make it slow to decode. It leaves bad syntax to the decoder.
func checkBounds(source []byte) Problems {
	if len(source) <= smallPolicy {
		return nil
	}
	var parser unstable.Parser
	parser.Reset(source)
	var m meter
	var current scope
	// What is held under the name of an [[array]] is let go at its next entry.
	heldUnder, top := map[string]int{}, ""
	for parser.NextExpression() {
		node := parser.Expression()
		if node.Kind == unstable.KeyValue {
			m.value(m.key(current, node), node.Value())
		} else {
			heldUnder[top] += m.held - current.start
			parts := node.Key()
			parts.Next()
			top = string(parts.Node().Data)
			if node.Kind == unstable.ArrayTable && parts.IsLast() {
				m.held -= heldUnder[top]
				heldUnder[top] = 0
			}
			start := m.held
			current = scope{start: start, path: m.key(scope{}, node).path}
		}
		if message := m.excess(); message != "" {
			key := node.Key()
			key.Next()
			return Problems{{1 + bytes.Count(source[:key.Node().Raw.Offset], []byte("\n")), message}}
		}
	}
	return nil
}

// scope is a table: how much was held when it began, and the length of its full name.
type scope struct{ start, path int }

func (m *meter) excess() string {
	switch {
	case m.tooDeep:
		return fmt.Sprintf("a key with the tables around it is at most %d bytes; shorten it, or nest less", maxPath)
	case m.work > maxTableKeys*maxTableKeys/2:
		return fmt.Sprintf("there are too many keys, since a table has at most %d; is this file a policy?",
			maxTableKeys)
	}
	return ""
}

// key counts the parts of a key in a table, and returns the scope of its value.
func (m *meter) key(in scope, node *unstable.Node) scope {
	for parts := node.Key(); parts.Next(); m.held++ {
		m.work += m.held - in.start
		in.path += len(parts.Node().Data) + 1
	}
	m.tooDeep = m.tooDeep || in.path > maxPath
	return scope{start: m.held, path: in.path}
}

func (m *meter) value(in scope, node *unstable.Node) {
	m.tooDeep = m.tooDeep || in.path > maxPath
	for children := node.Children(); !m.tooDeep && children.Next(); {
		switch child := children.Node(); child.Kind {
		case unstable.KeyValue:
			m.value(m.key(in, child), child.Value())
		case unstable.InlineTable, unstable.Array:
			m.held++
			m.value(scope{start: m.held, path: in.path + len(".0")}, child)
		default:
		}
	}
}
