// Package syntax reads JavaScript, TypeScript and Python into one small tree that
// keeps only what moves data: names, calls, literals, assignments and functions.
// It is not a validator. What it does not understand it steps over, so minified
// bundles and newer syntax still yield a tree.
package syntax

import "errors"

// Language is the grammar of a source file.
type Language uint8

// The languages that Parse reads.
const (
	JavaScript Language = iota + 1
	TypeScript
	Python
	JSON
)

// Kind says what a Node is, and so what its Text and Kids hold.
type Kind uint8

// The kinds of node.
const (
	// Opaque has no value of interest. Its Kids still run, and Text is the operator if it compares them.
	Opaque Kind = iota
	// String and Number are literals; Text is the decoded value or the digits.
	String
	Number
	// Name is the identifier Text.
	Name
	// Member is Kids[0].Text, and Index is Kids[0][Kids[1]].
	Member
	Index
	// Call calls Kids[0] with the other Kids. A keyword argument is a Pair.
	Call
	// Join concatenates its Kids with Text between them.
	Join
	// Either is any one of its Kids, and Sequence the last of them.
	Either
	Sequence
	// List holds values, and Object holds Pairs, Spreads and values under computed keys.
	List
	Object
	// Pair names Kids[0] as Text.
	Pair
	// Spread unpacks Kids[0].
	Spread
	// Function is named Text. Kids are a List of parameters, the body, then any decorators.
	Function
	// Typed is the parameter Kids[0] with the annotation Kids[1].
	Typed
	// Class is named Text; Kids are its bases as Spreads, then its members as Pairs.
	Class
	// Block runs its Kids in a scope of their own.
	Block
	// Assign sets Kids[0] to Kids[1]. Let declares it in the block first, and Var in the function.
	// In a pattern, Assign gives a default.
	Assign
	Let
	Var
	// Element is any one item of Kids[0], as a loop sees it.
	Element
	// Return hands back Kids[0].
	Return
	// Import is the module named Text.
	Import
)

// Node is one piece of a program, which starts at byte Pos of its file.
type Node struct {
	Kind Kind
	Pos  int32
	Text string
	Kids []*Node
}

// Getter is Python's decorator for a method that is read like a field. JavaScript's getters are given it too.
const Getter = "property"

// MaxDepth is how deeply expressions may nest or chain.
const MaxDepth = 2000

// ErrTooDeep reports source that nests beyond MaxDepth.
var ErrTooDeep = errors.New("the code nests too deeply to follow")

// Parse returns the Block of a file's statements, in time linear in its length.
// The source must be shorter than 2 GiB.
func Parse(source string, language Language) (*Node, error) {
	l := lexer{source: source, python: language == Python, tokens: make([]token, 0, len(source)/5+1)}
	l.code(0)
	l.closeAll()
	p := parser{source: source, language: language, tokens: l.tokens, end: len(l.tokens)}
	var tree *Node
	switch language {
	case Python:
		tree = p.suite(-1)
	case JSON:
		tree = p.items(Block, p.expression)
	default:
		tree = p.statements()
	}
	if l.tooDeep || p.tooDeep {
		return nil, ErrTooDeep
	}
	return tree, nil
}
